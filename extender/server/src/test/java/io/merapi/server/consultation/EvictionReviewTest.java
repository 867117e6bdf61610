package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.server.eviction.Veto;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionReviewTest {
  @AutoClose private final Rig rig = new Rig(Rig.RESTLESS);

  EvictionReviewTest() {
    rig.node("a", "");
    rig.node("b", "");
    rig.group("old", "minMember: 2");
    rig.pod("old-0", "cpu: 4", "nodeName: a");
    rig.pod("old-1", "cpu: 4", "nodeName: b");
    rig.gang("urgent", 1, "cpu: 5");
  }

  @Test
  void oneVictimThatIsNotAllowedIsAVeto() {
    rig.service.reply("preemptable", _ -> "{'status': 1, 'victims': [{'UID': 'old-0'}]}");
    rig.configure("", "preemptable", "reclaimable");

    assertThat(review(Decision.Ground.PREEMPT))
        .hasValue(
            new Veto(
                new PodRef("old-1", "team", "old-1"),
                "the extender at %s does not allow it".formatted(rig.service.address())));
    assertThat(rig.service.callsOf("preemptable"))
        .map(call ->
            call.at("/evictor/Name").asString() + " " + call.at("/evictees/0/Name").asString())
        .containsExactlyInAnyOrder("urgent-0 old-0", "urgent-0 old-1");
  }

  @ParameterizedTest
  @CsvSource({"PREEMPT, preemptable", "RECLAIM, reclaimable", "RECALL, preemptable"})
  void victimsThatAreSentBackMayGo(Decision.Ground ground, String verb) {
    rig.service.reply(
        verb, call -> "{'status': 1, 'victims': %s}".formatted(call.path("evictees")));
    rig.configure("", "preemptable", "reclaimable");

    assertThat(review(ground)).isEmpty();
    assertThat(rig.service.verbs()).containsOnly(verb);
  }

  @Test
  void abstainingVetoesNothing() {
    rig.configure("", "reclaimable");

    assertThat(review(Decision.Ground.RECLAIM)).isEmpty();
    assertThat(rig.service.verbs()).containsOnly("reclaimable");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeadServiceVetoesUnlessItIsIgnorable(boolean ignorable) {
    rig.service.die();
    rig.configure("extender.ignorable: " + ignorable, "preemptable");

    assertThat(review(Decision.Ground.PREEMPT).isEmpty()).isEqualTo(ignorable);
  }

  @Test
  void theServiceHasNoSayOverAnEvictorThatItDoesNotManage() {
    rig.service.die();
    rig.configure("extender.managedResources: [nvidia.com/gpu]", "preemptable");

    assertThat(review(Decision.Ground.PREEMPT)).isEmpty();
  }

  private Optional<Veto> review(Decision.Ground ground) {
    List<Decision.Victim> victims =
        Stream.of("old-0", "old-1")
            .map(name ->
                new Decision.Victim(
                    new PodRef(name, "team", name),
                    new GroupRef("team", "old"),
                    ground,
                    "for it",
                    0))
            .toList();
    CompletableFuture<Optional<Veto>> outcome =
        rig.consultant.review(new Decision.Evict(new GroupRef("team", "urgent"), victims, false));
    rig.eventually(() -> assertThat(outcome).isDone());
    return outcome.join();
  }
}
