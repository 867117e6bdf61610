package io.merapi.numa.report;

/**
 * A pod on this node that has not ended, as the API server has it.
 *
 * @param kubeletUid the UID in the kubelet's checkpoints, which for a static pod is not its
 *     mirror's
 * @param admitted whether it had been by the time that the kubelet was asked
 */
public record LivePod(
    String uid,
    String kubeletUid,
    String namespace,
    String name,
    boolean guaranteed,
    boolean admitted) {
  public LivePod inFlight() {
    return new LivePod(uid, kubeletUid, namespace, name, guaranteed, false);
  }
}
