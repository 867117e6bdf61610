package io.merapi.gpu.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.nvml.Event;
import io.merapi.nvml.RecoveryAction;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that take long, with a clock moved by hand. */
class CardHealthTest {
  private static final Symptom NEEDS_RESET = Symptom.of(RecoveryAction.GPU_RESET).orElseThrow();

  private final CardHealth card = new CardHealth(new Xids(Set.of(109, 48), Set.of(92)), "b2");
  private long now;
  private long joules = 1000;
  private boolean advised;
  private boolean busy;
  private boolean remapPending;

  private void looksWell() {
    card.saw(
        new Checkup(Optional.empty(), OptionalLong.of(joules++), advised, remapPending, busy),
        now++);
  }

  private void shows(Symptom symptom) {
    card.saw(Checkup.of(symptom, busy), now++);
  }

  private void xid(int number) {
    looksWell();
    card.saw(new Event.Xid("card", number), now);
  }

  /** Empty if it is still withdrawn after a day. */
  private OptionalLong periodsUntilReturn() {
    assertThat(card.fault()).isPresent();
    for (long periods = 0; periods < CardHealth.DAY; periods++) {
      looksWell();
      if (card.fault().isEmpty()) {
        return OptionalLong.of(periods);
      }
    }
    return OptionalLong.empty();
  }

  @Test
  void answeringIsNoProofOfAResetButALowerEnergyCounterIs() {
    xid(119);
    assertThat(card.fault())
        .contains("Xid 119, the card's firmware did not answer [fault 1, boot b2, 1000 J]");
    shows(Symptom.MISSING);
    assertThat(periodsUntilReturn()).isEmpty();

    joules = 5000; // More than before the fault, but less than at the last look.

    assertThat(periodsUntilReturn()).hasValue(1);
  }

  @Test
  void theEndOfASymptomThatOnlyAResetCuresIsProof() {
    xid(95);
    shows(NEEDS_RESET);

    assertThat(periodsUntilReturn()).hasValue(1);
  }

  @Test
  void aStormOfXidsIsNewsOnceAMinute() {
    assertThat(card.isNews(13, 0)).isTrue();
    assertThat(card.isNews(31, 1)).isTrue();
    assertThat(card.isNews(13, CardHealth.MINUTE - 1)).isFalse();
    assertThat(card.isNews(13, CardHealth.MINUTE)).isTrue();
  }

  @Test
  void aNewLoadOfTheDriverIsProof() {
    xid(95);
    card.driverUnloaded();

    assertThat(periodsUntilReturn()).hasValue(1);
  }

  @Test
  void aRowThatStillAwaitsRemappingKeepsTheCardOut() {
    xid(95);
    joules = 0;
    remapPending = true;
    assertThat(periodsUntilReturn()).isEmpty();
    assertThat(card.awaitsReset()).isTrue();

    remapPending = false;

    assertThat(periodsUntilReturn()).hasValue(1);
  }

  @Test
  void theDriversWordBringsAnIdleCardBackOnce() {
    advised = true;
    busy = true;
    xid(46);
    assertThat(periodsUntilReturn()).isEmpty();
    assertThat(card.awaitsReset()).isFalse();

    busy = false;
    assertThat(periodsUntilReturn()).hasValue(CardHealth.HOUR);

    xid(46);
    assertThat(periodsUntilReturn()).isEmpty();
  }

  @Test
  void theDriversWordDoesNotOverruleTheOperator() {
    advised = true;
    xid(92);

    assertThat(periodsUntilReturn()).isEmpty();
  }

  @Test
  void aDriverThatAdvisesJudgesUnknownXids() {
    advised = true;
    xid(145);
    xid(154);

    assertThat(card.fault()).isEmpty();
  }

  @Test
  void ignoringXid48IgnoresDoubleBitErrors() {
    card.inherit(Symptom.DOUBLE_BIT_ERROR.words() + " [fault 1, boot b2, 10 J]");
    card.saw(new Event.EccError("card", false), now);

    assertThat(card.fault()).isEmpty();
  }

  @Test
  void aCardThatKeepsFailingStaysOutLongerUntilItHasLastedADay() {
    for (long wait :
        List.of(1L, CardHealth.MINUTE, 10 * CardHealth.MINUTE, CardHealth.HOUR, CardHealth.HOUR)) {
      shows(NEEDS_RESET);
      assertThat(periodsUntilReturn()).hasValue(wait);
    }
    now += CardHealth.DAY;
    shows(NEEDS_RESET);

    assertThat(periodsUntilReturn()).hasValue(1);
  }

  @Test
  void probationStartsAtTheProofOfAReset() {
    card.inherit("Xid 119, x [fault 2, boot b2, 10 J]");
    assertThat(periodsUntilReturn()).isEmpty();

    joules = 0;

    assertThat(periodsUntilReturn()).hasValue(CardHealth.MINUTE);
  }

  @Test
  void aPassingFailureToAnswerWithdrawsNothing() {
    shows(Symptom.MISSING);
    shows(Symptom.MISSING);
    looksWell();
    shows(Symptom.MISSING);
    shows(Symptom.MISSING);
    assertThat(card.fault()).isEmpty();

    shows(Symptom.MISSING);

    assertThat(card.fault()).contains("the driver no longer lists the card [fault 1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Xid 119, x [fault 1, boot b1, 10 J]   | 1
          Xid 119, x [fault 1, boot b2, 2000 J] | 1
          Xid 119, x [fault 2, boot b2, 2000 J] | 12
          the card fell off the bus [fault 1]   | 1
          Xid 119, x [fault 1, boot b2, 10 J]   |
          Xid 119, x [fault 1, boot b2]         |
          written by hand                       |
          x [fault 99999999999999999999]        |
          """)
  void anInheritedFaultEndsByTheSameRules(String text, Long periods) {
    card.inherit(text);

    assertThat(periodsUntilReturn())
        .isEqualTo(periods == null ? OptionalLong.empty() : OptionalLong.of(periods));
  }

  @Test
  void anInheritedFaultIsDroppedIfItsXidIsNowIgnored() {
    card.inherit("Xid 109, x [fault 1, boot b2, 10 J]");

    assertThat(card.fault()).isEmpty();
  }
}
