package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class QuestionsTest {
  private static final long MILLISECOND = 1_000_000;

  private final AtomicLong nanos = new AtomicLong();
  private final Questions<List<String>> questions = new Questions<>(nanos::get);
  private final List<String> answered = new ArrayList<>();

  @Test
  void eachQuestionIsFollowedByARestOfFourTimesItsLength() {
    ask("first", 10);
    ask("second", 10);

    questions.putOne(answered, true);
    assertThat(questions.millisUntilNext()).isEqualTo(40);
    nanos.addAndGet(39 * MILLISECOND);
    questions.putOne(answered, true);
    assertThat(answered).containsExactly("first");

    nanos.addAndGet(MILLISECOND);
    questions.putOne(answered, true);
    assertThat(answered).containsExactly("first", "second");
    assertThat(questions.millisUntilNext()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void otherWorkGoesFirstButNotForEver() {
    ask("question", 1);

    questions.putOne(answered, false);
    assertThat(answered).isEmpty();

    nanos.addAndGet(250 * MILLISECOND);
    questions.putOne(answered, false);
    assertThat(answered).containsExactly("question");
  }

  private void ask(String name, long millis) {
    questions.add(log -> {
      log.add(name);
      nanos.addAndGet(millis * MILLISECOND);
    });
  }
}
