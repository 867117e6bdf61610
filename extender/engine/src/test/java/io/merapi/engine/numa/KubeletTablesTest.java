package io.merapi.engine.numa;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaLayout.Alignment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Inputs and expected results of tests in {@code pkg/kubelet/cm} of Kubernetes 1.34.3, by the
 * Kubernetes Authors, restated. A machine is a list of pools, each {@code resource@NUMA
 * nodes=free/all}.
 */
class KubeletTablesTest {
  private static final Pattern POOL = Pattern.compile("(\\w+)@(\\d*)=(\\d+)/(\\d+)");

  /** From {@code cpumanager/topology_hints_test.go}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu@0=4/6 cpu@1=6/6 | cpu=2  | 0 1
          cpu@0=4/6 cpu@1=6/6 | cpu=5  | 1
          cpu@0=4/6 cpu@1=6/6 | cpu=7  | 01
          cpu@0=4/6 cpu@1=6/6 | cpu=11 | ''
          cpu@0=1/6 cpu@1=1/6 | cpu=2  | ''
          cpu@0=3/6 cpu@1=1/6 | cpu=5  | ''
          """)
  void thePreferredHintsForCpus(String machine, String pod, String sets) {
    assertThat(preferredSets(machine, pod, List.of())).isEqualTo(sets);
  }

  /**
   * From {@code devicemanager/topology_hints_test.go}: the common cases, then those of pod scope.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a@=1/1 a@1=1/1                  | a=1          | 1
          a@0=1/1 a@1=1/1                 | a=1          | 0 1
          a@0=1/1 a@1=1/1                 | a=2          | 01
          a@0=2/2 a@1=2/2                 | a=2          | 0 1
          a@0=1/2 a@1=1/2                 | a=2          | ''
          a@0=2/2 a@1=2/2 b@0=1/1         | a=2,b=1      | 0
          a@0=2/2 a@1=2/2                 | a=6          | ''
          a@0=2/2 a@1=2/2 b@0=2/2 b@1=2/2 | a=2; b=2; c=2 | 0 1
          a@0=2/2 a@1=2/2 b@0=2/2 b@1=2/2 | init a=1,b=1; init a=1,b=2; a=1,b=1; a=1,b=1; c=1 | 0 1
          a@0=1/2 a@1=1/2 b@0=1/2 b@1=1/2 | a=1,b=1; a=1,b=1; c=1 | ''
          """)
  void thePreferredHintsForDevices(String machine, String pod, String sets) {
    assertThat(preferredSets(machine, pod, List.of())).isEqualTo(sets);
  }

  /** From {@code TestPodGuaranteedCPUs}. A sidecar is a container that is listed early. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          init cpu=2; cpu=2                        | 2
          init cpu=2; cpu=5                        | 5
          init cpu=5; cpu=2                        | 5
          init cpu=2; init cpu=4; cpu=2; cpu=4     | 6
          cpu=1; cpu=1                             | 2
          init cpu=5; cpu=1; cpu=2; cpu=3; cpu=1   | 7
          """)
  void theCpusOfAWholePod(String pod, int cpus) {
    Demand demand =
        kubelet("cpu@0=8/8", Alignment.RESTRICTED, List.of()).demandOf(NumaPods.wish(pod));

    assertThat(demand.steps().getFirst().amountOf("cpu")).isEqualTo(cpus);
  }

  /**
   * From {@code topologymanager/policy_test.go}, whose hints are given here as machines that yield
   * them. Where its merged hint is not preferred, the pod is refused.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a@0=1/1 b@0=1/1                 | a=1,b=1 | 0  | 0
          a@1=1/1 b@1=1/1                 | a=1,b=1 | 1  | 1
          b@1=1/1                         | a=1,b=1 | 1  | 1
          a@0=1/1 a@1=1/1 b@0=1/1         | a=1,b=1 | 0  | 0
          a@0=1/1 a@1=1/1 b@1=1/1         | a=1,b=1 | 1  | 1
          a@0=0/1 a@1=1/1 b@0=1/1 b@1=1/1 | a=1,b=1 | 1  | 1
          a@0=2/2 a@1=1/1 a@2=1/1 b@0=2/2 b@1=1/1 b@2=1/1 | a=3,b=3 | 01 | ''
          a@0=1/1 b@1=1/1                 | a=1,b=1 | '' | ''
          a@0=1/1 b@0=1/1 b@1=1/1         | a=1,b=2 | '' | ''
          a@0=1/1 a@1=1/1 b@0=1/1 b@1=1/1 | a=1,b=2 | '' | ''
          """)
  void theMergedHint(String machine, String pod, String restricted, String single) {
    assertThat(choice(machine, pod, Alignment.RESTRICTED)).isEqualTo(restricted);
    assertThat(choice(machine, pod, Alignment.SINGLE_NUMA_NODE)).isEqualTo(single);
  }

  /** The rest is not from the tables. */
  @Test
  void theClosestNumaNodesArePreferredIfTheOptionSaysSo() {
    String machine = "a@0=1/1 a@1=1/1 a@2=1/1";
    List<List<Integer>> distances =
        List.of(List.of(10, 20, 11), List.of(20, 10, 20), List.of(11, 20, 10));

    assertThat(preferredSets(machine, "a=2", List.of())).isEqualTo("01 02 12");
    assertThat(preferredSets(machine, "a=2", distances)).isEqualTo("02 01 12");
  }

  @Test
  void aDeviceOfTwoNumaNodesServesEitherButOnlyOnce() {
    Kubelet kubelet = kubelet("a@01=1/1 b@0=1/1 b@1=1/1", Alignment.SINGLE_NUMA_NODE, List.of());
    Situation empty = Situation.of(kubelet.pools().usable());
    Demand demand = kubelet.demandOf(NumaPods.wish("a=1,b=1"));

    assertThat(kubelet.judge(empty.joinedBy(demand, 1))).isEqualTo(Orders.Finding.SAFE);
    assertThat(kubelet.judge(empty.joinedBy(demand, 2))).isEqualTo(Orders.Finding.REFUSAL);
  }

  private static String preferredSets(String machine, String pod, List<List<Integer>> distances) {
    Kubelet kubelet = kubelet(machine, Alignment.RESTRICTED, distances);
    Demand.Step step = kubelet.demandOf(NumaPods.wish(pod)).steps().getFirst();
    return step.sets().stream()
        .filter(set -> kubelet.pools().have(freeIn(machine), step.amounts(), set))
        .map(KubeletTablesTest::digitsOf)
        .collect(Collectors.joining(" "));
  }

  private static String choice(String machine, String pod, Alignment alignment) {
    Kubelet kubelet = kubelet(machine, alignment, List.of());
    Amounts units =
        Forecast.of(
            kubelet.pools(), Situation.of(freeIn(machine)), kubelet.demandOf(NumaPods.wish(pod)));
    return units == null ? "" : digitsOf(kubelet.pools().numaNodesOf(units, _ -> true));
  }

  private static Kubelet kubelet(
      String machine, Alignment alignment, List<List<Integer>> distances) {
    List<NumaLayout.Pool> pools =
        POOL.matcher(machine)
            .results()
            .map(pool ->
                new NumaLayout.Pool(
                    pool.group(1),
                    pool.group(2).chars().map(digit -> 1 << (digit - '0')).sum(),
                    Integer.parseInt(pool.group(4)),
                    Integer.parseInt(pool.group(4))))
            .toList();
    return new Kubelet(
        new NumaLayout(
            alignment, true, pools, new NumaLayout.Cores(2, false, true), distances, Map.of()));
  }

  private static Amounts freeIn(String machine) {
    return Pools.vectorOf(
        POOL.matcher(machine).results().map(pool -> Integer.valueOf(pool.group(3))).toList());
  }

  private static String digitsOf(int set) {
    return BitSet.valueOf(new long[] {set}).stream()
        .mapToObj(Integer::toString)
        .collect(Collectors.joining());
  }
}
