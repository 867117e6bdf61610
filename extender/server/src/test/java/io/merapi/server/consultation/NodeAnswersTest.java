package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NodeAnswersTest {
  private static final String REFUSAL = "{'status': 'too hot', 'code': 2}";

  @Test
  void likePodsWaitForOneAnswerAndGoWhereItAllows() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.reply("predicate", call -> nodeIn(call).equals("a") ? REFUSAL : "{}");
      rig.node("a", "");
      rig.node("b", "");
      rig.gang("train", 200, "cpu: 1m");
      rig.configure("", "predicate");
      assertThat(rig.obstacleOf("train-0")).isEqualTo(rig.waits());
      assertThat(rig.nominations).isEmpty();

      rig.eventually(() -> assertThat(rig.nominations).hasSize(200));

      assertThat(rig.nominations.values()).containsOnly("b");
      assertThat(rig.objection("train-7", "a")).isEqualTo("a refusal by the extender (too hot)");
      assertThat(rig.service.callsOf("predicate")).hasSize(2);
    }
  }

  @Test
  void onlyNodesThatThePodMayUseAreOfferedAndOnlyAcceptedOnesScored() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.reply("predicate", call -> nodeIn(call).equals("a") ? REFUSAL : "{}");
      rig.service.reply("prioritize", _ -> "{'nodeScore': {'b': -2.5, 'c': 70, 'd': 99}}");
      Stream.of("a", "b", "c").forEach(name -> rig.node(name, "pool: one"));
      rig.node("d", "");
      rig.group("train", "minMember: 1");
      rig.pod("train-0", "cpu: 1", "nodeSelector: {pool: one}");
      rig.configure("", "predicate", "prioritize");

      rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).isNull());

      assertThat(rig.service.callsOf("predicate"))
          .map(NodeAnswersTest::nodeIn)
          .containsExactlyInAnyOrder("a", "b", "c");
      assertThat(rig.service.callsOf("prioritize").getFirst().path("nodes").values())
          .map(node -> node.path("Name").asString())
          .containsExactly("b", "c");
      assertThat(Stream.of("b", "c", "d").map(node -> rig.points("train-0", node)))
          .containsExactly(-2.5, 70.0, 0.0);
    }
  }

  @Test
  void anUnchangedAnswerTellsTheEngineNothingAndAChangedOneStartsThePod() {
    try (Rig rig = new Rig(Rig.RESTLESS)) {
      rig.service.reply("predicate", _ -> REFUSAL);
      rig.node("a", "");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "predicate");
      rig.eventually(() -> assertThat(rig.objection("train-0", "a")).contains("too hot"));
      int events = rig.told.size();
      int calls = rig.service.verbs().size();

      rig.eventually(() -> assertThat(rig.service.verbs()).hasSizeGreaterThan(calls + 5));
      assertThat(rig.told).hasSize(events);

      rig.service.reply("predicate", _ -> "{}");
      rig.eventually(() -> assertThat(rig.nominations).containsEntry("train-0", "a"));
    }
  }

  @Test
  void aNewOrChangedNodeIsNotUsedUnasked() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.node("a", "");
      rig.gang("train", 1, "cpu: 9");
      rig.configure("", "predicate");
      rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).isNull());
      assertThat(rig.objection("train-0", "a")).isNull();

      rig.node("a", "cooling: broken");
      rig.node("b", "");

      assertThat(rig.objection("train-0", "a")).isEqualTo("no answer yet from the extender");
      assertThat(rig.objection("train-0", "b")).isEqualTo("no answer yet from the extender");
    }
  }

  @Test
  void aNodeIsAskedAboutAgainWhenAPodLeavesIt() {
    try (Rig rig = new Rig(Rig.RESTLESS)) {
      rig.service.reply("predicate", call -> call.at("/node/Tasks").isEmpty() ? "{}" : REFUSAL);
      rig.node("a", "");
      rig.pod("other-0", "cpu: 1", "nodeName: a");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "predicate");
      rig.eventually(() -> assertThat(rig.objection("train-0", "a")).contains("too hot"));

      rig.remove("other-0");

      rig.eventually(() -> assertThat(rig.nominations).containsEntry("train-0", "a"));
    }
  }

  @Test
  void aPodWhoseOwnRuleNarrowsKeepsItsPlan() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.node("a", "zone: east");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "predicate");
      rig.eventually(() -> assertThat(rig.nominations).containsKey("train-0"));

      rig.pod("train-0", "cpu: 1", "nodeSelector: {zone: east}");
      rig.step();

      assertThat(rig.obstacleOf("train-0")).isNull();
      assertThat(rig.nominations).containsKey("train-0");
    }
  }

  @Test
  void aLongMessageIsCutToOneShortLine() {
    assertThat(Replies.tidy("too\n\thot" + "!".repeat(5000))).startsWith("too hot!").hasSize(203);
  }

  private static String nodeIn(JsonNode call) {
    return call.at("/node/Name").asString();
  }
}
