package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.Resources;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class InquiryTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final Inventory.Moment STILL = new Inventory.Moment(1, 1, Map.of());

  private final Inquiry inquiry =
      new Inquiry(
          new Question.Placement(
              new GroupRef("team", "train"), "", Resources.NONE, NodeRule.ANY_NODE),
          Answer.CONSENT,
          0);

  InquiryTest() {
    inquiry.askers().add("train-0");
  }

  @Test
  void inAStillClusterThePausesDoubleUpToALimit() {
    assertThat(IntStream.range(0, 100).filter(second -> askAt(second, STILL) != null))
        .containsExactly(0, 1, 3, 7, 15, 31, 61, 91);
  }

  @Test
  void aChangedNodeBringsAnUpdateWithinThePause() {
    IntStream.range(0, 10).forEach(second -> askAt(second, STILL));

    Interview update = Objects.requireNonNull(askAt(10, new Inventory.Moment(2, 2, Map.of())));

    assertThat(update.earlier()).isEqualTo(new Interview.Earlier(Answer.CONSENT, STILL));
  }

  @Test
  void aFailingQuestionIsRetriedSoonAndThenBacksOffHoweverTheClusterChanges() {
    IntStream.range(0, 40).forEach(second -> askAt(second, STILL));
    inquiry.setAnswer(new Answer("waits", null, Map.of(), true));

    assertThat(
            IntStream.range(40, 60)
                .filter(at -> askAt(at, new Inventory.Moment(at, at, Map.of())) != null))
        .containsExactly(40, 41, 43, 47, 55);
  }

  private @Nullable Interview askAt(int second, Inventory.Moment moment) {
    Interview interview = inquiry.due(second * SECOND, moment, Pace.DEFAULT);
    if (interview != null) {
      inquiry.noteAsked(interview, second * SECOND, Pace.DEFAULT);
    }
    return interview;
  }
}
