package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GrowthTest {
  private final World world = new World();

  GrowthTest() {
    world.configure(PolicyDraft.shipped().with(Policy.Feature.AUTOSCALING));
  }

  @Test
  void aGangShowsItsWholeMinimumThoughPartOfItWouldFit() {
    world.node("old", "gpu=8");
    world.submit(gang("train").pods(2, "gpu=8"));
    world.settle();
    assertThat(shown()).containsExactly("train-0", "train-1");

    world.node("new", "gpu=8");
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(2);
    assertThat(shown()).isEmpty();
  }

  @Test
  void aJobLargerThanTheClusterIsAdmittedAndShown() {
    world.node("node", "cpu=8");
    GangDraft job = gang("job").pods(4, "cpu=8").minResources("cpu=32");
    world.putGroup(job);
    world.settle();
    assertThat(world.report("job").phase()).isEqualTo(GroupPhase.INQUEUE);

    job.members().forEach(world::put);
    world.settle();
    assertThat(shown()).hasSize(4);
  }

  @Test
  void aDriverThatDeclaresMoreThanTheClusterHasStartsSoThatItsExecutorsCanBeShown() {
    world.node("node", "cpu=8");
    world.submit(gang("spark").pods(1, "cpu=1").minResources("cpu=33"));
    world.settle();
    assertThat(world.nodesOf("spark")).hasSize(1);
  }

  @Test
  void onlyTheExecutorsThatTheQueueAllowsAreShown() {
    world.node("small", "cpu=1");
    world.queue("default", 1, "cpu=9");
    world.submit(gang("spark").pods(1, "cpu=1").pods(5, "cpu=8").minMember(1));
    world.settle();
    assertThat(shown()).containsExactly("spark-1");

    world.node("large", "cpu=8");
    world.settle();
    assertThat(world.nodesOf("spark")).hasSize(2);
    assertThat(shown()).isEmpty();
  }

  @Test
  void everyMinimumComesBeforeAnySurplusAndNoneIsShownInPart() {
    world.queue("default", 1, "gpu=5");
    world.submit(gang("elastic").pods(4, "gpu=1").minMember(1));
    world.submit(gang("first").pods(3, "gpu=1"));
    world.submit(gang("second").pods(3, "gpu=1"));
    world.settle();
    assertThat(shown()).containsExactly("elastic-0", "elastic-1", "first-0", "first-1", "first-2");
  }

  @Test
  void aMinimumIsMadeOfOtherMembersIfTheFirstAreBeyondTheLimit() {
    world.queue("default", 1, "gpu=4");
    world.submit(gang("mixed").pods(1, "gpu=8").pods(1, "gpu=2").minMember(1));
    world.settle();
    assertThat(shown()).containsExactly("mixed-1");
  }

  @Test
  void siblingsShareTheirParentsLimitByPriority() {
    world.put(queue("parent").capability("gpu=8"));
    world.put(queue("plain").under("parent"));
    world.put(queue("urgent").under("parent").priority(1));
    world.submit(gang("early").pods(1, "gpu=8").queue("plain"));
    world.settle();
    assertThat(shown()).containsExactly("early-0");

    world.submit(gang("late").pods(1, "gpu=8").queue("urgent"));
    world.settle();
    assertThat(shown()).containsExactly("late-0");
  }

  @Test
  void whatASiblingIsGuaranteedUnderTheParentsLimitIsNotShown() {
    world.node("elsewhere", "gpu=8");
    world.put(queue("parent").capability("gpu=8").guarantee("gpu=3"));
    world.put(queue("owner").under("parent").guarantee("gpu=3"));
    world.put(queue("other").under("parent"));
    world.submit(
        gang("elastic").pods(8, pod("gpu=1").selecting("pool=new")).minMember(1).queue("other"));
    world.settle();
    assertThat(shown()).hasSize(5);
  }

  @Test
  void aLimitThatIsBeingCollectedForAnEarlierGangIsNotShown() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=8");
    world.submit(gang("running").pods(1, "gpu=4"));
    world.settle();
    world.submit(gang("holder").pods(1, "gpu=8"));
    world.submit(gang("later").pods(1, pod("gpu=1").selecting("pool=new")));
    world.settle();
    assertThat(shown()).isEmpty();

    world.deletePodsOf("holder");
    world.settle();
    assertThat(shown()).containsExactly("later-0");
  }

  @Test
  void aLoweredLimitTakesDemandBackAtOnce() {
    world.submit(gang("elastic").pods(4, "gpu=1").minMember(2));
    world.settle();
    world.queue("default", 1, "gpu=3");
    world.decide();
    assertThat(shown()).hasSize(3);

    world.queue("default", 1, "gpu=1");
    world.decide();
    assertThat(shown()).isEmpty();
  }

  @Test
  void podsThatStartTakeDemandBackAtOnceAndPodsThatEndRestoreIt() {
    world.node("node", "gpu=4");
    world.queue("default", 1, "gpu=8");
    world.submit(gang("large").pods(1, "gpu=8"));
    world.settle();
    world.submit(gang("small").pods(1, "gpu=1"));
    world.decide();
    assertThat(shown()).isEmpty();

    world.settle();
    world.end("small-0", PodSpec.Phase.SUCCEEDED);
    world.settle();
    assertThat(shown()).containsExactly("large-0");
  }

  @Test
  void gangsThatLackMoreThanNodesAreNotShown() {
    world.put(queue("closed").closed());
    world.queue("small", 1, "gpu=1");
    world.submit(gang("incomplete").pods(1, "gpu=1").minMember(2));
    world.submit(gang("refused").pods(1, "gpu=1").queue("closed"));
    world.submit(gang("declared").pods(1, "gpu=1").minResources("gpu=2").queue("small"));
    world.submit(gang("beyond").pods(2, "gpu=1").queue("small"));
    world.submit(
        gang("hindered").pods(1, "gpu=1").pods(1, pod("gpu=1").hinderedBy("lacks a claim")));
    world.settle();
    assertThat(shown()).isEmpty();
  }

  @Test
  void aGangThatWaitsForEvictionsIsNotShown() {
    world.node("node", "gpu=8");
    world.submit(gang("low").pods(1, "gpu=8"));
    world.settle();
    world.submit(gang("high").pods(1, "gpu=8").priority(1));
    world.pass(2_000);
    assertThat(world.report("high").reason())
        .extracting(Reason::cause)
        .isEqualTo(Reason.Cause.EVICTING);
    assertThat(shown()).isEmpty();
  }

  @Test
  void reservedRoomIsShownForItsHolderAlone() {
    world.configure(PolicyDraft.withoutEviction().with(Policy.Feature.AUTOSCALING));
    world.nodes("node", 2, "gpu=8");
    world.submit(gang("running").pods(1, "gpu=8"));
    world.settle();
    world.submit(gang("holder").pods(2, "gpu=8"));
    world.settle();
    world.submit(gang("later").pods(1, "gpu=8"));
    world.settle();
    assertThat(shown()).containsExactly("holder-0", "holder-1");

    world.node("new", "gpu=8");
    world.settle();
    assertThat(shown()).containsExactly("later-0");
  }

  @Test
  void aFifoQueueShowsItsHeadAlone() {
    world.put(queue("default").ordering(QueueSpec.Ordering.FIFO));
    world.submit(gang("head").pods(1, "gpu=8"));
    world.submit(gang("next").pods(1, "gpu=8"));
    world.settle();
    assertThat(shown()).containsExactly("head-0");
  }

  @Test
  void aGangThatKubeSchedulerRefusesIsShownWhole() {
    world.nodes("node", 2, "gpu=8");
    world.scheduler().acceptOnly((pod, _) -> !pod.equals("train-1"));
    world.submit(gang("train").pods(2, "gpu=8"));
    world.settle();
    assertThat(shown()).containsExactly("train-0", "train-1");
  }

  @Test
  void aGangThatNoRackHoldsIsShown() {
    world.rack("left", 1, "gpu=8");
    world.rack("right", 1, "gpu=8");
    world.submit(gang("train").pods(2, "gpu=8").withinTier(1));
    world.settle();
    assertThat(shown()).hasSize(2);
  }

  @Test
  void nodeGroupLimitsAddUpOverTheGroupsThatAPodCouldUse() {
    world.put(queue("default").limitedIn("h200", "gpu=16").limitedIn("a30", "gpu=8"));
    world.node("h200", "gpu=8", NodeGroups.LABEL + "=h200");
    world.node("without-gpus", "cpu=8");
    world.submit(gang("elastic").pods(9, "gpu=8").minMember(1));
    world.settle();
    assertThat(world.nodesOf("elastic")).hasSize(1);
    assertThat(shown()).hasSize(2);
  }

  @Test
  void aPodThatSelectsAGroupWithNoNodesIsHeldToThatGroupsLimit() {
    world.put(queue("default").limitedIn("h200", "gpu=16").limitedIn("a30", "gpu=80"));
    world.submit(
        gang("elastic").pods(9, pod("gpu=8").selecting(NodeGroups.LABEL + "=h200")).minMember(1));
    world.settle();
    assertThat(shown()).hasSize(2);
  }

  @Test
  void surplusStaysShownWhileItsMinimumIsBound() {
    world.submit(gang("elastic").pods(3, "gpu=8").minMember(1));
    world.settle();
    world.node("node", "gpu=8");
    world.pass(2_000);
    assertThat(shown()).containsExactly("elastic-1", "elastic-2");
  }

  @Test
  void nothingIsShownOnceItIsSwitchedOff() {
    world.submit(gang("train").pods(1, "gpu=8"));
    world.settle();
    world.configure(PolicyDraft.shipped());
    world.decide();
    assertThat(shown()).isEmpty();

    world.takeDecisions();
    world.submit(gang("later").pods(1, "gpu=8"));
    world.settle();
    assertThat(world.takeDecisions()).noneMatch(Decision.Demand.class::isInstance);
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatRunsAndIsShownStaysWithinEveryLimitAndARestartShowsTheSame(int seed) {
    Random random = new Random(seed);
    world.configure(PolicyDraft.withoutEviction().with(Policy.Feature.AUTOSCALING));
    List.of("parent", "left", "right").forEach(name -> limit(name, 24));
    for (int step = 0; step < 40; step++) {
      change(random, "object" + step);
      world.decide();
      checkLimits();
      world.runFor(random.nextInt(1_000));
      checkLimits();
    }
    world.settle();
    List<String> before = shown();
    world.restart();
    assertThat(shown()).isEqualTo(before);
    world.takeDecisions();
    world.settle();
    assertThat(world.takeDecisions()).noneMatch(Decision.Demand.class::isInstance);
  }

  private void change(Random random, String name) {
    List<String> groups = List.copyOf(world.store().groups.keySet());
    int pods = 1 + random.nextInt(5);
    switch (random.nextInt(7)) {
      case 0 -> world.node(name, "gpu=4");
      case 1 ->
          limit(List.of("parent", "left", "right").get(random.nextInt(3)), 1 + random.nextInt(40));
      case 2 -> groups.stream().skip(random.nextInt(8)).findFirst().ifPresent(world::deletePodsOf);
      default ->
          world.submit(
              gang(name)
                  .pods(pods, "gpu=" + (1 + random.nextInt(5)))
                  .minMember(1 + random.nextInt(pods))
                  .priority(random.nextInt(2))
                  .queue(random.nextBoolean() ? "left" : "right"));
    }
  }

  private void limit(String name, int gpus) {
    world.put(
        queue(name)
            .under(name.equals("parent") ? QueueSpec.ROOT : "parent")
            .capability("gpu=" + gpus));
  }

  private void checkLimits() {
    Map.of("left", List.of("left"), "right", List.of("right"), "parent", List.of("left", "right"))
        .forEach((name, leaves) -> {
          List<String> shown = shown();
          List<PodSpec> pods =
              world.store().pods.values().stream()
                  .filter(
                      pod -> leaves.contains(world.store().groups.get(Store.groupOf(pod)).queue()))
                  .toList();
          long running = gpusOf(pods.stream().filter(PodSpec::holdsRoom));
          long limit = world.store().queues.get(name).capability().amounts().get(Shorthand.GPU);
          assertThat(
                  gpusOf(
                      pods.stream()
                          .filter(pod -> pod.needsNode() && shown.contains(pod.ref().name()))))
              .as("the GPUs that %s shows", name)
              .isLessThanOrEqualTo(Math.max(0, limit - running));
        });
  }

  private static long gpusOf(Stream<PodSpec> pods) {
    return pods.mapToLong(pod -> pod.shape().request().amounts().get(Shorthand.GPU)).sum();
  }

  @Test
  void likePodsOfManySubgroupsAreShownAsOneKind() {
    world.submit(
        gang("train").subGroups("part", 2, 0, null).partitions("part", 3, 2, pod("gpu=8")));
    world.settle();
    assertThat(world.store().demands.get("train").minimum()).hasSize(1);
    assertThat(shown()).hasSize(6);
  }

  @Test
  void noPartOfASubgroupIsShownWhereTheQueueDoesNotAllowAllOfIt() {
    world.queue("default", 1, "gpu=40");
    world.submit(
        gang("serve")
            .minMember(2)
            .subGroups("part", 2, 0, null)
            .partitions("part", 3, 2, pod("gpu=8")));
    world.settle();
    assertThat(shown()).containsExactly("serve-0", "serve-1", "serve-2", "serve-3");
  }

  private List<String> shown() {
    return world.store().demands.values().stream()
        .flatMap(demand -> Stream.concat(demand.minimum().stream(), demand.surplus().stream()))
        .flatMap(List::stream)
        .map(PodRef::name)
        .toList();
  }
}
