package io.merapi.server.consultation;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open question: who has it, its latest answer, and when to ask again. */
final class Inquiry {
  private final Question question;
  private final Set<String> askers = new LinkedHashSet<>();
  private @Nullable Answer answer;
  private Inventory.@Nullable Moment askedAbout;
  private long askedAt;
  private long askedAfreshAt;
  private Duration pause = Duration.ZERO;

  /** Any answer given here stands in until the question has been put. */
  Inquiry(Question question, @Nullable Answer answer, long now) {
    this.question = question;
    this.answer = answer;
    askedAt = now;
  }

  Question question() {
    return question;
  }

  Set<String> askers() {
    return askers;
  }

  @Nullable Answer answer() {
    return answer;
  }

  /** Returns whether the answer has changed. An equal one is dropped, so that pods share one. */
  boolean setAnswer(Answer next) {
    boolean changed = !next.equals(answer);
    if (next.failed() && answer != null && !answer.failed()) {
      pause = Duration.ZERO;
    }
    if (changed) {
      answer = next;
    }
    return changed;
  }

  /** Those never asked go first, and then those asked longest ago. */
  static Comparator<Inquiry> byUrgency(long now) {
    return Comparator.comparing((Inquiry inquiry) -> inquiry.askedAbout != null)
        .thenComparingLong(inquiry -> inquiry.askedAt - now);
  }

  /** What to ask now, or null if nothing is due. */
  @Nullable Interview due(long now, Inventory.Moment moment, Pace pace) {
    String asker = askers.iterator().next();
    if (askedAbout == null || now - askedAfreshAt >= pause.toNanos()) {
      return new Interview(question, asker, moment, null);
    }
    boolean outdated =
        question instanceof Question.Placement
            ? moment.nodeChanges() > askedAbout.nodeChanges()
            : moment.changes() > askedAbout.changes();
    if (!outdated || now - askedAt < pace.shortest().toNanos()) {
      return null;
    }
    if (answer == null) {
      return new Interview(question, asker, moment, null);
    }
    return answer.failed()
        ? null
        : new Interview(question, asker, moment, new Interview.Earlier(answer, askedAbout));
  }

  void noteAsked(Interview interview, long now, Pace pace) {
    askedAbout = interview.moment();
    askedAt = now;
    if (interview.earlier() == null) {
      askedAfreshAt = now;
      pause = pace.after(pause);
    }
  }
}
