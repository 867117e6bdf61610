package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.Loan;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BinderTest {
  @Test
  void timedAndUntimedLoansAreRecordedApart() {
    Set<Loan> loans = Set.of(new Loan("b", false), new Loan("c", true), new Loan("a", false));
    assertThat(Binder.annotationsOf(loans))
        .isEqualTo(Map.of("merapi.io/borrowed-from", "a,b", "merapi.io/backfilled-before", "c"));
    assertThat(Binder.annotationsOf(Set.of())).isEmpty();
  }
}
