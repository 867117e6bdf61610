package io.merapi.numa.machine;

import io.merapi.fuzz.Target;
import io.merapi.numa.kubelet.Checkpoints;
import io.merapi.numa.kubelet.KubeletProcess;
import io.merapi.numa.kubelet.SettingsReader;
import java.util.List;

/** What the NUMA agent reads of the kernel and the kubelet. */
public final class NumaTargets {
  private static final String CONFIGURATION =
      """
      kind: KubeletConfiguration
      cpuManagerPolicy: static
      cpuManagerPolicyOptions: {full-pcpus-only: "true"}
      topologyManagerPolicy: restricted
      reservedSystemCPUs: 0-1
      kubeReserved: {cpu: 500m, memory: 1Gi}
      reservedMemory: [{numaNode: 0, limits: {memory: 1Gi}}]
      """;
  private static final String FLAGS =
      "--cpu-manager-policy static --reserved-cpus=0-1 --kube-reserved=cpu=1,memory=1Gi --reserved-memory=0:memory=1Gi";
  private static final String CPUS =
      """
      {"policyName": "static", "defaultCpuSet": "0-3", "entries": {"uid": {"main": "4-5"}}, "checksum": 1}
      """;
  private static final String DEVICES =
      """
      {"Data": {"PodDeviceEntries": [{"PodUID": "uid", "ContainerName": "main", "ResourceName": "a/gpu", "DeviceIDs": {"0": ["a"]}}]}}
      """;
  private static final String MEMORY =
      """
      {"policyName": "Static", "entries": {"uid": {"main": [{"numaAffinity": [0], "type": "memory", "size": 1024}]}}}
      """;

  private NumaTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofText("cpu-mask", SysfsReader::mask, "00000000,0000ff0f")
            .refusingWith(IllegalArgumentException.class),
        Target.ofFile(
                "kubelet-configuration",
                "config",
                folder -> new SettingsReader().file(folder.resolve("config")).settings(),
                CONFIGURATION)
            .refusingWith(UnreadableException.class),
        Target.ofText("kubelet-flags", NumaTargets::readFlags, FLAGS)
            .refusingWith(UnreadableException.class),
        checkpoint("cpu", "cpu_manager_state", CPUS),
        checkpoint("device", "device-plugins/kubelet_internal_checkpoint", DEVICES),
        checkpoint("memory", "memory_manager_state", MEMORY));
  }

  private static Target checkpoint(String manager, String path, String sample) {
    return Target.ofFile(
            manager + "-checkpoint", path, folder -> Checkpoints.read(Folder.root(folder)), sample)
        .refusingWith(UnreadableException.class);
  }

  private static void readFlags(String line) {
    new SettingsReader().flagsOf(new KubeletProcess("1", "1", List.of(line.split(" ")))).settings();
  }
}
