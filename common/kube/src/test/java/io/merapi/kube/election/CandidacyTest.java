package io.merapi.kube.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.election.Candidacy.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CandidacyTest {
  private static final Duration TERM = Duration.ofSeconds(10);
  private static final long MARGIN_MILLIS = 3000;

  private final Store store = new Store();
  private long millis;
  private final Candidacy first = candidate("first", 0);
  private final Candidacy second = candidate("second", -987_654_321);

  private final class Store implements LeaseStore {
    Lease lease;
    int version;
    boolean down;
    boolean losesAnswers;
    long millisToAnswer;

    @Override
    public Optional<Lease> read() {
      failIf(down, 0);
      Optional<Lease> found = Optional.ofNullable(lease);
      millis += millisToAnswer;
      return found;
    }

    @Override
    public Lease write(Lease known, LeaseSpec spec) {
      failIf(down, 0);
      failIf(known != null && lease == null, 404);
      failIf(!Objects.equals(known, lease), 409);
      var builder = new LeaseBuilder().withNewMetadata().withResourceVersion("" + ++version);
      lease = builder.endMetadata().withSpec(spec).build();
      millis += millisToAnswer;
      failIf(losesAnswers, 0);
      return lease;
    }

    private static void failIf(boolean fails, int code) {
      if (fails) {
        throw new KubernetesClientException("refused", code, null);
      }
    }
  }

  @Test
  void aRivalWaitsForAsLongAsTheHolderRenews() {
    run(60, first, second);

    assertThat(first.mayAct()).isTrue();
    assertThat(second.standing()).isEqualTo(Standing.WAITING);
    assertThat(second.holder()).isEqualTo("first");
  }

  @Test
  void aSilentHolderStopsActingBeforeItsRivalStartsAndIsThenDeposed() {
    run(1, first, second);

    run(6, second);
    assertThat(first.mayAct()).isTrue();
    run(1, second);
    assertThat(first.mayAct()).isFalse();
    run(2, second);
    assertThat(second.mayAct()).isFalse();
    run(1, second);
    assertThat(second.mayAct()).isTrue();
    assertThat(store.lease.getSpec().getLeaseTransitions()).isOne();

    first.step();
    assertThat(first.standing()).isEqualTo(Standing.DEPOSED);
  }

  @Test
  void aSlowAnswerDoesNotLengthenTheTerm() {
    store.millisToAnswer = 7000;

    first.step();

    assertThat(first.standing()).isEqualTo(Standing.HOLDING);
    assertThat(first.mayAct()).isFalse();
  }

  @Test
  void theHolderRidesOutAnOutage() {
    run(1, first, second);
    store.down = true;
    run(60, first, second);
    assertThat(first.mayAct()).isFalse();

    store.down = false;
    run(1, second);
    run(20, second, first);

    assertThat(first.mayAct()).isTrue();
  }

  @Test
  void aRenewalWhoseAnswerWasLostCostsNothing() {
    first.step();
    store.losesAnswers = true;
    assertThatThrownBy(first::step).isInstanceOf(KubernetesClientException.class);
    store.losesAnswers = false;

    run(20, first);

    assertThat(first.mayAct()).isTrue();
  }

  @Test
  void resigningShortensTheWaitToTheMargin() {
    run(1, first, second);

    first.resign();

    assertThat(first.mayAct()).isFalse();
    run(3, first, second);
    assertThat(second.mayAct()).isFalse();
    run(1, first, second);
    assertThat(second.mayAct()).isTrue();
  }

  @Test
  void aRestartedHolderTakesItsLeaseBackAtOnce() {
    first.step();
    Candidacy restarted = candidate("first", 5);

    restarted.step();

    assertThat(restarted.mayAct()).isTrue();
  }

  @Test
  void aDeletedLeaseIsWaitedOutAndEndsItsHoldersTerm() {
    run(1, first, second);
    store.lease = null;

    run(10, second, first);
    assertThat(first.standing()).isEqualTo(Standing.DEPOSED);
    assertThat(second.mayAct()).isFalse();
    run(1, second);
    assertThat(second.mayAct()).isTrue();
  }

  @Test
  void whateverBefallsThemNoneActsWithinTheMarginOfAnother() {
    Random random = new Random(1);
    List<Candidacy> replicas = new ArrayList<>(List.of(first, second, candidate("third", 77)));
    Candidacy lastToAct = null;
    long lastActed = 0;
    int handovers = 0;
    for (int turn = 0; turn < 200_000; turn++) {
      millis += random.nextInt(20) == 0 ? random.nextInt(12_000) : random.nextInt(300);
      store.down = random.nextInt(30) == 0;
      store.losesAnswers = random.nextInt(10) == 0;
      store.millisToAnswer = random.nextInt(30) == 0 ? random.nextInt(5000) : 0;
      int index = random.nextInt(replicas.size());
      Candidacy replica = replicas.get(index);
      attempt(random.nextInt(200) == 0 ? replica::resign : replica::step);
      if (replica.standing() == Standing.DEPOSED || replica.standing() == Standing.RESIGNED) {
        replicas.set(index, candidate("replica-" + turn, random.nextInt()));
      }
      for (Candidacy acting : replicas.stream().filter(Candidacy::mayAct).toList()) {
        if (lastToAct != null && !acting.equals(lastToAct)) {
          assertThat(millis - lastActed).isGreaterThanOrEqualTo(MARGIN_MILLIS);
          handovers++;
        }
        lastToAct = acting;
        lastActed = millis;
      }
    }
    assertThat(handovers).isGreaterThan(500);
  }

  private Candidacy candidate(String identity, long clockOffsetMillis) {
    return new Candidacy(store, identity, TERM, () -> (millis + clockOffsetMillis) * 1_000_000);
  }

  /** Each second, these take a step in turn. */
  private void run(int seconds, Candidacy... candidates) {
    for (int second = 0; second < seconds; second++) {
      millis += 1000;
      List.of(candidates).forEach(candidate -> attempt(candidate::step));
    }
  }

  private static void attempt(Runnable call) {
    try {
      call.run();
    } catch (KubernetesClientException _) {
      // The election's loop only logs it.
    }
  }
}
