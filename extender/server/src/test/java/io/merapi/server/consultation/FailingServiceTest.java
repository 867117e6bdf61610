package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailingServiceTest {
  private static final String IMPATIENT = "extender.httpTimeout: 50ms";

  @Test
  void aHangingServiceDelaysOnlyThePodsThatItManages() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.on("predicate", (_, _) -> StubService.hang());
      rig.node("a", "");
      rig.gang("train", 1, "nvidia.com/gpu: 1");
      rig.configure(
          "extender.httpTimeout: 1m, extender.managedResources: [nvidia.com/gpu]", "predicate");
      rig.eventually(() -> assertThat(rig.service.verbs()).isNotEmpty());

      rig.gang("web", 1, "cpu: 1");
      rig.step();

      assertThat(rig.nominations).containsOnlyKeys("web-0");
    }
  }

  @Test
  void podsSayHowTheServiceFailsAndStartOnceItIsMended() {
    try (Rig rig = new Rig(Rig.RESTLESS)) {
      rig.service.on("predicate", (_, exchange) -> exchange.close());
      rig.node("a", "");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "predicate");
      rig.eventually(() ->
          assertThat(rig.obstacleOf("train-0")).isEqualTo(rig.waits() + ": it cannot be reached"));
      int events = rig.told.size();
      int calls = rig.service.verbs().size();

      rig.eventually(() -> assertThat(rig.service.verbs()).hasSizeGreaterThan(calls + 3));
      assertThat(rig.told).hasSize(events);

      rig.service.reply("predicate", _ -> "{}");
      rig.eventually(() -> assertThat(rig.nominations).containsKey("train-0"));
    }
  }

  @Test
  void anIgnorableServiceThatIsDownHoldsNobody() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.on("predicate", (_, _) -> StubService.hang());
      rig.node("a", "");
      rig.gang("first", 1, "cpu: 1");
      rig.configure(IMPATIENT + ", extender.ignorable: true", "predicate");
      rig.eventually(() -> assertThat(rig.nominations).containsKey("first-0"));

      rig.gang("second", 1, "cpu: 1");

      // The pause after an outage lasts an hour here, so nothing more is asked.
      rig.eventually(() -> assertThat(rig.nominations).containsKey("second-0"));
    }
  }

  @Test
  void aHangingServiceIsNotAskedAboutEveryNode() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.on("predicate", (_, _) -> StubService.hang());
      IntStream.range(0, 300).forEach(index -> rig.node("n" + index, ""));
      rig.gang("train", 1, "cpu: 1");
      rig.configure(IMPATIENT, "predicate");

      rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).endsWith("within 50 ms"));

      assertThat(rig.service.verbs()).hasSizeLessThanOrEqualTo(2 * Session.CONCURRENT_CALLS);
    }
  }

  @Test
  void callsAtOnceAreBounded() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      AtomicInteger open = new AtomicInteger();
      AtomicInteger most = new AtomicInteger();
      rig.service.on(
          "predicate",
          (_, exchange) -> {
            most.accumulateAndGet(open.incrementAndGet(), Math::max);
            Thread.sleep(20);
            open.decrementAndGet();
            StubService.send(exchange, 200, "{}");
          });
      IntStream.range(0, 30).forEach(index -> rig.node("n" + index, ""));
      IntStream.range(0, 5).forEach(index -> rig.gang("gang" + index, 1, "cpu: 1"));
      rig.configure("", "predicate");

      rig.eventually(() -> assertThat(rig.nominations).hasSize(5));

      assertThat(most).hasValueLessThanOrEqualTo(Session.CONCURRENT_CALLS);
    }
  }

  @Test
  void aFailureAboutOneNodeRulesOutThatNodeAlone() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.on(
          "predicate",
          (call, exchange) ->
              StubService.send(
                  exchange, call.at("/node/Name").asString().equals("a") ? 500 : 200, "{}"));
      rig.node("a", "");
      rig.node("b", "");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "predicate");

      rig.eventually(() -> assertThat(rig.nominations).containsEntry("train-0", "b"));

      assertThat(rig.objection("train-0", "a"))
          .isEqualTo("a failed call to the extender (it answers with status 500)");
    }
  }

  @Test
  void anErrorInPlaceOfScoresHoldsThePodUntilThePluginIsTakenOut() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.reply("prioritize", _ -> "{'errorMessage': 'no model'}");
      rig.node("a", "");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "prioritize");
      rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).endsWith("error \"no model\""));

      rig.consultant.configure(null);
      rig.step();

      assertThat(rig.nominations).containsKey("train-0");
    }
  }

  @Test
  void aSessionThatCannotBeOpenedAsksNothing() {
    try (Rig rig = new Rig(Rig.ONCE)) {
      rig.service.on("onSessionOpen", (_, exchange) -> StubService.send(exchange, 400, ""));
      rig.node("a", "");
      rig.gang("train", 1, "cpu: 1");
      rig.configure("", "onSessionOpen", "predicate");

      rig.eventually(() -> assertThat(rig.obstacleOf("train-0")).endsWith("status 400"));

      assertThat(rig.service.verbs()).containsExactly("onSessionOpen");
    }
  }
}
