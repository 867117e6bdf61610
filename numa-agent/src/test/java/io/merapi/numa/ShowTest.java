package io.merapi.numa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.Managers;
import io.merapi.api.numa.NumaDetails.NumaNode;
import io.merapi.api.numa.NumaDetails.PciDevice;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import io.merapi.api.numa.NumatopologySpec.Pool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShowTest {
  private static final Path DATA = Path.of("../../shared/data");

  @TempDir Path root;
  private final StringWriter complaints = new StringWriter();
  private final StringWriter output = new StringWriter();

  @Test
  void readsSparseNodesMasksOfflineCpusMemoryAndDevices() {
    new Snapshot(root)
        .twoSockets()
        .write("sys/devices/system/cpu/cpu7/online", 0)
        .write("sys/devices/system/node/node0/distance", "10 21 80")
        .write("sys/devices/system/node/node0/meminfo", "\nNode 0 MemTotal:   8192 kB")
        .write("sys/devices/system/node/node0/hugepages/hugepages-2048kB/nr_hugepages", 2)
        .write("sys/devices/system/node/node0/hugepages/hugepages-1048576kB/nr_hugepages", 0)
        .write("sys/devices/system/node/node250/cpulist", "")
        .write("sys/bus/pci/devices/0000:01:00.0/class", "0x030200")
        .write("sys/bus/pci/devices/0000:01:00.0/numa_node", 8)
        .write("proc/driver/nvidia/gpus/0000:01:00.0/information", "GPU UUID: \t GPU-ab-12")
        .write("sys/bus/pci/devices/0000:02:00.0/class", "0x020700")
        .write("sys/bus/pci/devices/0000:02:00.0/numa_node", -1)
        .write("sys/bus/pci/devices/0000:02:00.0/infiniband/mlx5_0/fw_ver", 1)
        .write("sys/bus/pci/devices/0000:03:00.0/class", "0x030000")
        .write("sys/bus/pci/devices/0000:03:00.0/vendor", "0x1a03")
        .write("sys/bus/pci/devices/0000:04:00.0/class", "broken");

    Numatopology shown = show();

    assertThat(shown.getSpec().numares()).containsExactly(entry("cpu", new Pool("0-6", 7)));
    assertThat(shown.getSpec().cpuDetail()).containsEntry("6", new CpuPlace(8, 1, 0));
    assertThat(shown.getSpec().policies().values()).containsExactly("none", "none");
    NumaDetails details = details(shown);
    assertThat(details.nodes()).extracting(NumaNode::id).containsExactly(0, 8, 250);
    assertThat(details.nodes().getFirst())
        .isEqualTo(
            new NumaNode(
                0,
                List.of(10, 21, 80),
                Map.of("memory", 8L << 20, "hugepages-2Mi", 4L << 20),
                Map.of()));
    assertThat(details.pci())
        .containsExactly(
            new PciDevice("0000:01:00.0", "gpu", 8, List.of("GPU-ab-12")),
            new PciDevice("0000:02:00.0", "nic", null, List.of("mlx5_0")));
  }

  @Test
  void aLinkDoesNotLeadToThisMachinesFiles() throws IOException {
    Files.createSymbolicLink(root.resolve("sys"), Path.of("/sys"));

    assertThat(refusal()).contains("sys/devices/system/cpu does not exist");
  }

  @Test
  void dropInsOverrideTheFileInTheirOrderAndFlagsOverrideBoth() {
    new Snapshot(root)
        .twoSockets()
        .write(
            "etc/k.yaml",
            Snapshot.HEADING
                + """
                cpuManagerPolicy: static
                cpuManagerPolicyOptions: {full-pcpus-only: "True", align-by-socket: "true"}
                topologyManagerPolicy: best-effort
                kubeReserved: {cpu: 1, memory: 1Gi}
                systemReserved: {cpu: 500m, pid: "100"}
                """)
        .write("etc/k.d/10.conf", Snapshot.HEADING + "topologyManagerScope: container")
        .write(
            "etc/k.d/20/a.conf",
            "{\"kind\": \"KubeletConfiguration\",\n\t\"topologyManagerScope\": \"pod\"}")
        .write(
            "etc/k.d/30.conf",
            Snapshot.HEADING + "cpuManagerPolicyOptions: {align-by-socket: null}")
        .write("etc/k.d/40.conf.old", "not read")
        .kubelet(1, 1, "Uid:\t1000\t1000\t1000\t1000", "--cpu-manager-policy=none")
        .kubelet(2, 1, "Uid:\t0\t0\t0\t0\nNSpid:\t2\t1", "--cpu-manager-policy=none")
        .kubelet(
            1,
            "--config",
            "/etc/k.yaml",
            "--config-dir=/etc/k.d",
            "--kube-reserved=cpu=2",
            "--topology_manager_policy=restricted");

    Numatopology shown = show();

    assertThat(shown.getSpec().policies().values()).containsExactly("static", "restricted");
    assertThat(shown.getSpec().resReserved()).containsExactly(entry("cpu", "2500m"));
    assertThat(details(shown).managers())
        .isEqualTo(new Managers("pod", Map.of(), Map.of("full-pcpus-only", "true"), "None"));
    assertThat(details(shown).reservedCpus()).hasToString("0-1,4");
  }

  @Test
  void reservedSystemCpusOverrideTheReservedAmounts() {
    new Snapshot(root)
        .twoSockets()
        .write(
            "var/lib/kubelet/config.yaml",
            Snapshot.HEADING
                + "cpuManagerPolicy: static\nkubeReserved: {cpu: 1}\nreservedSystemCPUs: 3,7");

    NumatopologySpec spec = show().getSpec();

    assertThat(spec.resReserved()).containsExactly(entry("cpu", "2"));
    assertThat(spec.numares()).containsExactly(entry("cpu", new Pool("0-2,4-6", 8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          var/lib/kubelet/config.yaml | kind: Config | its kind is not KubeletConfiguration
          var/lib/kubelet/config.yaml | {kind: KubeletConfiguration, cpuManagerPolicy: Static} | not one of none, static
          var/lib/kubelet/config.yaml | {kind: KubeletConfiguration, reservedSystemCPUs: 3-1} | reservedSystemCPUs: the range
          var/lib/kubelet/config.yaml | {kind: KubeletConfiguration, kubeReserved: {cpu: lots}} | lots
          var/lib/kubelet/cpu_manager_state | {"policyName":"static","defaultCpuSet":"0- | it is not JSON
          var/lib/kubelet/cpu_manager_state | {} | no policyName
          var/lib/kubelet/memory_manager_state | {"entries":{"a":null}} | it is no checkpoint
          sys/devices/system/cpu/cpu0/topology/core_id | x | a number is bad
          """)
  void aBadFileIsNamedWithItsFault(String file, String content, String fault) {
    new Snapshot(root).twoSockets().write(file, content);

    assertThat(refusal()).contains(root.resolve(file).toString(), fault).hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ghw-accel-nvidia.tar.gz | 0-7 | 0 | 1 | 1
          ghw-offlineCPUs.tar.gz | 0-1 | 0 | 0 | 0
          ghw-xeon-L5640.tar.gz | 0-23 | 0-1 | 0 | 14
          hwloc-256ppc-8n8s4t.tar.bz2 | 0-255 | 0-1,4-5,8-9,12-13 | 0 | 0
          hwloc-32intel64-2p8co2t+8ve.tar.bz2 | 0-31 | 0-1 | 0 | 4
          hwloc-40intel64-2g2n4c+pcilocality.tar.bz2 | 0-39 | 0-3 | 0 | 5
          hwloc-64amd64-4s2n4ca2co.tar.bz2 | 0-63 | 0-7 | 0 | 0
          hwloc-nvidiagpunumanodes.tar.bz2 | 0-15,88-103 | 0,8,250-255 | 6 | 0
          hwloc-offline-cpu0-node0.tar.bz2 | 5,7,9,11,13,15,17,19 | 1 | 0 | 0
          """)
  void readsRealMachines(String archive, String cpus, String nodes, int gpus, int nics)
      throws Exception {
    unpack(archive);

    Numatopology shown = show();

    assertThat(shown.getSpec().numares()).containsValue(new Pool(cpus, IdSet.parse(cpus).size()));
    assertThat(IdSet.of(details(shown).nodes().stream().mapToInt(NumaNode::id))).hasToString(nodes);
    assertThat(details(shown).pci()).hasSize(gpus + nics).filteredOn("kind", "gpu").hasSize(gpus);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          static-init-containers.json | 1,3,15-31,47-63 | '' | 2
          static-reserved-in-default.json | 0-63 | '' | 0
          static-strict-reservation.json | 2-15,17-31,34-47,49-63 | 0-1,16,32-33,48 | 0
          """)
  void readsRealCheckpoints(String file, String free, String reserved, int pods) throws Exception {
    unpack("hwloc-64amd64-4s2n4ca2co.tar.bz2");

    Numatopology shown = show("--cpu-manager-state=" + DATA.resolve("cpu-manager-state/" + file));

    assertThat(shown.getSpec().policies()).containsEntry("CPUManagerPolicy", "static");
    assertThat(shown.getSpec().numares()).containsValue(new Pool(free, 64));
    assertThat(shown.getSpec().podAllocations()).hasSize(pods);
    assertThat(details(shown).reservedCpus()).hasToString(reserved);
  }

  private void unpack(String archive) throws IOException, InterruptedException {
    assumeTrue(Files.isDirectory(DATA), "the snapshots are not at " + DATA);
    // Most of an archive's files are of no use here, and writing them takes seconds.
    Process tar =
        new ProcessBuilder(
                "tar",
                "-xf",
                DATA.resolve("sysfs/" + archive).toString(),
                "-C",
                root.toString(),
                "--exclude-from=src/test/resources/unread.txt",
                "--strip-components=" + (archive.startsWith("hwloc") ? 1 : 0))
            .start();
    assertThat(tar.waitFor()).isZero();
  }

  private Numatopology show(String... flags) {
    assertThat(run(flags)).as("%s", complaints).isZero();
    return new KubernetesSerialization().unmarshal(output.toString(), Numatopology.class);
  }

  private String refusal() {
    assertThat(run()).isOne();
    assertThat(output.toString()).isEmpty();
    return complaints.toString();
  }

  private int run(String... flags) {
    return new Main()
        .commandLine()
        .setOut(new PrintWriter(output))
        .setErr(new PrintWriter(complaints))
        .execute(
            Stream.concat(Stream.of("show", "--sysfs-root=" + root, "-o", "json"), Stream.of(flags))
                .toArray(String[]::new));
  }

  private static NumaDetails details(Numatopology shown) {
    return NumaDetails.of(shown).orElseThrow();
  }
}
