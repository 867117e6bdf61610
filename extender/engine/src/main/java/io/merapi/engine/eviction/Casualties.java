package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evicts the pods on cards that have failed, so that their jobs start again and do not hang. */
public final class Casualties {
  private final State state;
  private final Evictions evictions;

  /** It need only bring about a round. */
  private final Timers.Timer retry;

  public Casualties(State state, Evictions evictions) {
    this.state = state;
    this.evictions = evictions;
    this.retry = state.timers().create(() -> {});
  }

  /** Call at the start of each round. */
  public void review() {
    Set<Member> casualties =
        state.policy().has(Policy.Feature.EVICT_ON_CARD_FAULT) ? find() : Set.of();
    evictions.forgetCasualtiesBut(casualties);
    Alarm alarm = new Alarm(state.now());
    casualties.forEach(member -> evictions.evictForItsCard(member, alarm));
    alarm.moment().ifPresentOrElse(retry::setFor, retry::cancel);
  }

  static String explain(Member member) {
    CardSpec card = Objects.requireNonNull(failedCardOf(member.pod()));
    return "as its card %s has failed: %s".formatted(card.uuid(), card.fault());
  }

  /** A pod that nothing would make again is left for its owner to look at. */
  private Set<Member> find() {
    Set<Member> found = new LinkedHashSet<>();
    for (Node node : state.cluster().nodes().withSickCards()) {
      for (Pod pod : node.pods()) {
        Member member = state.gangs().memberOf(pod);
        if (member != null
            && member.isLive()
            && member.progress() == Member.Progress.NONE
            && member.membership().disruption().recreated()
            && member.gang().spec() != null
            && failedCardOf(pod) != null) {
          found.add(member);
        }
      }
    }
    return found;
  }

  private static @Nullable CardSpec failedCardOf(Pod pod) {
    return Objects.requireNonNull(pod.node()).cards().failedAmong(pod.grant());
  }
}
