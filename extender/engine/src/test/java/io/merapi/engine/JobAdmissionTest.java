package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Admission by the templates of a Job, whose controller makes pods only afterwards. */
class JobAdmissionTest {
  private static final String NEVER = "even with nothing else running, ";

  private final World world = new World();

  static Stream<Arguments> impossibleJobs() {
    return Stream.of(
        Arguments.of(job("x").pods(2, "cpu=9"), "none is large enough"),
        Arguments.of(job("x").pods(4, "cpu=5"), "has room for 3 of the 4 pods"),
        Arguments.of(job("x").pods(1, pod("cpu=1").selecting("disk=fast")), "fits no node"),
        Arguments.of(
            job("x").pods(4, pod("cpu=1").labelled("app=x").avoiding("app=x", "host")),
            "a pod anti-affinity conflict"),
        Arguments.of(
            job("x").pods(3, pod("cpu=4").labelled("app=x").near("app=x", "host")),
            "has room for 2 of the 3 pods"),
        Arguments.of(job("x").pods(4, pod("cpu=1").listening("0.0.0.0", 80)), "a host port in use"),
        Arguments.of(job("x").pods(3, "cpu=8").withinTier(1), "no HyperNode of tier 1 or lower"),
        Arguments.of(
            job("x")
                .subGroups("part", 3, 1, new TopologyWish(true, 1, null))
                .partitions("part", 1, 3, pod("cpu=8")),
            "subgroup part/0"),
        Arguments.of(job("x").pods(1, pod("cpu=1").sharing(8)), "cards that no node can give"),
        Arguments.of(
            job("x").queue("small").pods(2, "cpu=1"), "queue small has a capability of 1"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("impossibleJobs")
  void aJobThatCouldNeverStartStaysPendingAndSaysWhy(GangDraft job, String reason) {
    world.rack("pair", 2, "cpu=8");
    world.rack("single", 1, "cpu=8");
    world.queue("small", 1, "cpu=1");
    world.putGroup(job);
    world.settle();

    assertThat(phaseOf("x")).isEqualTo(GroupPhase.PENDING);
    assertThat(world.reason("x")).startsWith(NEVER).contains(reason);
    assertThat(world.report("x").booking()).isNull();

    world.takeDecisions();
    world.store().listObjects(new Random(0)).forEach(world::apply);
    world.settle();
    assertThat(world.takeDecisions()).isEmpty();
  }

  @Test
  void itIsAdmittedAsSoonAsAFittingNodeComes() {
    world.putGroup(job("train").pods(2, pod("gpu=8").selecting("model=h200")));
    world.node("a", "gpu=8", "model=h200");
    world.node("b", "gpu=8", "model=a30");
    world.settle();
    world.restart();
    world.settle();
    assertThat(phaseOf("train")).isEqualTo(GroupPhase.PENDING);

    world.node("b", "gpu=8", "model=h200");
    world.runFor(0);

    assertThat(phaseOf("train")).isEqualTo(GroupPhase.INQUEUE);
    assertThat(world.reason("train")).isNull();
  }

  @Test
  void soItIsWhenARackOrALimitGrowsOrTheJobShrinks() {
    Set<String> nodes = world.nodes("node", 2, "cpu=8");
    world.queue("small", 1, "cpu=1");
    world.putGroup(job("close").pods(2, "cpu=8").withinTier(1));
    world.putGroup(job("limited").queue("small").pods(2, "cpu=1"));
    world.putGroup(job("large").pods(3, "cpu=8"));
    world.settle();
    assertThat(admitted()).isEmpty();

    world.domain("rack", 1, nodes, Set.of());
    world.runFor(0);
    assertThat(admitted()).containsExactly("close");
    world.queue("small", 1, "cpu=2");
    world.runFor(0);
    assertThat(admitted()).containsExactly("close", "limited");
    world.putGroup(job("large").pods(3, "cpu=8").minMember(2));
    world.runFor(0);
    assertThat(admitted()).containsExactly("close", "large", "limited");
  }

  @Test
  void inALargeClusterJobsAreTriedAgainByTurns() {
    world.nodes("node", 500, "cpu=1");
    List.of("a", "b", "c").forEach(name -> world.putGroup(job(name).pods(1, "cpu=2")));
    world.settle();

    world.node("large", "cpu=2");
    world.runFor(0);
    assertThat(admitted()).hasSize(1);
    world.runFor(10);
    assertThat(admitted()).hasSize(3);
  }

  @Test
  void itTakesNoShareFromOtherQueues() {
    world.nodes("node", 3, "gpu=4");
    List.of("busy", "idle", "owner").forEach(name -> world.queue(name, 1, ""));
    for (int index = 0; index < 6; index++) {
      world.start(gang("busy" + index).queue("busy").pods(1, "gpu=2"));
    }
    world.putGroup(job("wide").queue("idle").minResources("gpu=5").pods(1, "gpu=5"));
    for (int index = 0; index < 3; index++) {
      world.start(gang("owner" + index).queue("owner").pods(1, "gpu=2"));
    }
    world.settle();

    assertThat(world.gpusOf("owner")).isEqualTo(6);
  }

  @Test
  void itHoldsUpNobodyInAFifoQueueAndGetsItsPlaceBack() {
    fifoOnOneNode();
    world.putGroup(job("wide").pods(1, "cpu=9"));
    world.start(gang("second").pods(1, "cpu=8"));
    world.start(gang("third").pods(1, "cpu=8"));
    assertThat(world.nodesOf("second")).hasSize(1);

    world.node("large", "cpu=9");
    world.runFor(1_000);
    job("wide").pods(1, "cpu=9").members().forEach(world::put);
    world.settle();

    assertThat(world.nodesOf("wide")).containsExactly("large");
    assertThat(world.nodesOf("third")).isEmpty();
  }

  @Test
  void aJobWhosePodsDoNotAllComeLosesItsPlaceAfterAMinute() {
    fifoOnOneNode();
    GangDraft refused = job("refused").pods(2, "cpu=4");
    world.putGroup(refused);
    world.start(gang("next").pods(1, "cpu=8"));
    world.put(refused.members().getFirst());

    world.runFor(59_000);
    assertThat(world.nodesOf("next")).isEmpty();
    world.runFor(1_000);
    assertThat(world.nodesOf("next")).hasSize(1);
  }

  @Test
  void aJobWhosePodsAreKnownToBeRefusedIsNoLongerCountedOn() {
    fifoOnOneNode();
    world.configure(PolicyDraft.shipped().overcommitFactor(1));
    GangDraft refused = job("refused").minResources("cpu=8").pods(2, "cpu=4");
    world.putGroup(refused);
    world.putGroup(job("next").minResources("cpu=8").pods(1, "cpu=8"));
    world.runFor(0);
    assertThat(admitted()).containsExactly("refused");

    world.putGroup(refused.hint("the API server refuses its pods"));
    world.runFor(0);

    assertThat(admitted()).containsExactly("next", "refused");
  }

  @Test
  void realPodsWinOverTheirTemplates() {
    fifoOnOneNode();
    world.putGroup(job("grown").pods(1, "cpu=1"));
    world.runFor(0);
    job("grown").pods(1, "cpu=9").members().forEach(world::put);
    world.putGroup(job("shrunk").pods(1, "cpu=9"));
    world.runFor(0);
    job("shrunk").pods(1, "cpu=8").members().forEach(world::put);
    world.settle();

    assertThat(world.reason("grown")).doesNotStartWith(NEVER).contains("9 cpu");
    assertThat(world.report("grown").booking()).isNull();
    assertThat(world.nodesOf("shrunk")).hasSize(1);
  }

  @Test
  void inAFullClusterAJobIsAdmittedToPreemptOrReserve() {
    world.nodes("node", 2, "gpu=8");
    world.queue("default", 1, "gpu=16");
    world.start(gang("low").pods(1, "gpu=8"));
    world.start(gang("fixed").notPreemptable().pods(1, "gpu=8"));
    GangDraft urgent = job("urgent").priority(5).minResources("gpu=8").pods(1, "gpu=8");
    world.putGroup(urgent);
    world.runFor(0);
    assertThat(admitted()).contains("urgent");
    urgent.members().forEach(world::put);
    world.settle();
    assertThat(world.nodesOf("urgent")).hasSize(1);

    world.queue("default", 1, "");
    GangDraft patient = job("patient").minResources("gpu=16").pods(2, "gpu=8");
    world.putGroup(patient);
    world.runFor(0);
    assertThat(admitted()).contains("patient");
    patient.members().forEach(world::put);
    world.settle();
    assertThat(world.report("patient").booking()).isNotNull();
  }

  @Test
  void whatOtherPodsHoldOrOfferIsLeftToTheRealPods() {
    world.node("node", "cpu=8");
    world.stranger("other", pod("cpu=8").labelled("app=web").runningOn("node"));
    world.putGroup(job("apart").pods(1, pod("cpu=8").avoiding("app=web", "host")));
    world.putGroup(job("near").pods(1, pod("cpu=8").near("app=cache", "host")));
    world.runFor(0);

    assertThat(admitted()).containsExactly("apart", "near");
  }

  @Test
  void membersThatTheJobCanDoWithoutNeedNotFit() {
    world.node("node", "cpu=8");
    GangDraft job = job("mixed").pods(1, pod("cpu=9").role("big")).pods(2, "cpu=4").minMember(2);
    world.putGroup(job);
    world.putGroup(
        job("led")
            .pods(1, pod("cpu=9").role("big"))
            .pods(2, "cpu=4")
            .minMember(2)
            .minTaskMember("big", 1));
    world.settle();

    assertThat(admitted()).containsExactly("mixed");
  }

  @Test
  void nothingIsKeptBackForMembersThatFitNowhereOrAreRefused() {
    world.nodes("node", 2, "cpu=8");
    world.start(job("mixed").pods(1, "cpu=9").pods(1, "cpu=1").minMember(1).minResources("cpu=9"));
    GangDraft staged = job("staged").pods(1, "cpu=1").minResources("cpu=15");
    world.start(staged);
    world.start(gang("next").pods(1, "cpu=8").minResources("cpu=8"));
    assertThat(world.nodesOf("staged")).hasSize(1);
    assertThat(world.nodesOf("next")).isEmpty();

    world.putGroup(staged.hint("the API server refuses its next task's pods"));
    world.runFor(0);

    assertThat(world.nodesOf("next")).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTOSCALING", "TEMPLATES_IGNORED"})
  void templatesBarNobodyWith(Policy.Feature feature) {
    world.putGroup(job("train").pods(2, "gpu=8"));
    world.settle();
    assertThat(admitted()).isEmpty();

    world.configure(PolicyDraft.shipped().with(feature));
    world.runFor(0);

    assertThat(admitted()).containsExactly("train");
  }

  @Test
  void aJobIsAdmittedInABusyClusterJustIfItsPodsStartInAnIdleOne() {
    Set<Boolean> outcomes = new HashSet<>();
    for (int seed = 0; seed < 150; seed++) {
      World idle = new World();
      World busy = new World();
      idle.start(invent(idle, new Random(seed)));
      GangDraft job = invent(busy, new Random(seed)).ofAJob();
      List.of("a", "b", "c").forEach(name -> busy.start(gang(name).pods(1, "cpu=3")));
      busy.putGroup(job);
      busy.runFor(1_000);

      boolean starts = !idle.nodesOf("x").isEmpty();
      assertThat(busy.report("x").phase() != GroupPhase.PENDING)
          .as("seed %d", seed)
          .isEqualTo(starts);
      outcomes.add(starts);
    }
    assertThat(outcomes).hasSize(2);
  }

  private static GangDraft invent(World world, Random random) {
    for (int rack = 0; rack < 2; rack++) {
      world.rack("rack" + rack, 1 + random.nextInt(3), "cpu=" + (3 + random.nextInt(6)));
    }
    world.put(queue("other").guarantee("cpu=" + random.nextInt(4)));
    GangDraft gang = gang("x");
    for (int task = 0; task < 2; task++) {
      PodDraft pod = pod("cpu=" + (1 + random.nextInt(6))).role("task" + task).labelled("app=x");
      gang.pods(
          1 + random.nextInt(3), random.nextInt(4) == 0 ? pod.avoiding("app=x", "host") : pod);
    }
    gang.minMember(gang.members().size() - random.nextInt(2));
    return random.nextBoolean() ? gang.withinTier(1) : gang;
  }

  private static GangDraft job(String name) {
    return gang(name).ofAJob();
  }

  private void fifoOnOneNode() {
    world.node("node", "cpu=8");
    world.put(queue("default").ordering(QueueSpec.Ordering.FIFO));
  }

  private GroupPhase phaseOf(String group) {
    return world.report(group).phase();
  }

  private List<String> admitted() {
    return world.store().groupReports.keySet().stream()
        .filter(group -> phaseOf(group) != GroupPhase.PENDING)
        .toList();
  }
}
