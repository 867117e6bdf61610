package io.merapi.kubelet;

import java.util.List;

/**
 * What a DRA driver does for one claim. The kubelet repeats either call at will, and the message of
 * whatever is thrown reaches the pod's events.
 */
public interface ClaimHandler {
  /** A ResourceClaim. */
  record Reference(String namespace, String name, String uid) {
    @Override
    public String toString() {
      return namespace + "/" + name;
    }
  }

  /** A device, for the containers that name its claim, or this request of it. */
  record Prepared(String request, String pool, String device, List<String> cdiDevices) {}

  List<Prepared> prepare(Reference claim);

  /** The claim may be unknown, and gone from the API server. */
  void unprepare(Reference claim);
}
