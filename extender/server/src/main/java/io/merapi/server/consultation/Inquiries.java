package io.merapi.server.consultation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The questions that someone has now. For the engine's thread. */
final class Inquiries {
  /** Bounds how long a new pod, or an eviction, waits behind the questions of a backlog. */
  private static final int CALLS_IN_A_SESSION = 5000;

  private final Pace pace;
  private final Supplier<@Nullable Answer> standIn;
  private final Runnable onNewQuestion;
  private final Map<Question, Inquiry> open = new LinkedHashMap<>();
  private final Map<String, List<Inquiry>> byAsker = new HashMap<>();

  /** A question that is being put. It may be dropped and raised anew meanwhile. */
  record Turn(Inquiry inquiry, Interview interview) {}

  /** The stand-in gives the answer that a new question begins with, or null. */
  Inquiries(Pace pace, Supplier<@Nullable Answer> standIn, Runnable onNewQuestion) {
    this.pace = pace;
    this.standIn = standIn;
    this.onNewQuestion = onNewQuestion;
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Replaces the questions of the pod or group with this uid. */
  List<Inquiry> enrol(String asker, List<Question> questions) {
    List<Inquiry> before = byAsker.getOrDefault(asker, List.of());
    List<Inquiry> after =
        questions.stream()
            .map(question -> open.computeIfAbsent(question, _ -> raise(question, before)))
            .toList();
    after.forEach(inquiry -> inquiry.askers().add(asker));
    for (Inquiry inquiry : before) {
      if (!after.contains(inquiry)
          && inquiry.askers().remove(asker)
          && inquiry.askers().isEmpty()) {
        open.remove(inquiry.question());
      }
    }
    byAsker.compute(asker, (_, _) -> after.isEmpty() ? null : after);
    return after;
  }

  List<Turn> due(Inventory.Moment moment) {
    long now = System.nanoTime();
    List<Turn> turns = new ArrayList<>();
    long calls = 0;
    for (Inquiry inquiry : open.values().stream().sorted(Inquiry.byUrgency(now)).toList()) {
      Interview interview = inquiry.due(now, moment, pace);
      if (interview != null && calls < CALLS_IN_A_SESSION) {
        turns.add(new Turn(inquiry, interview));
        calls += interview.cost();
      }
    }
    return turns;
  }

  /** Takes the answers to these turns, in their order. Returns the inquiries that have news. */
  List<Inquiry> take(List<Turn> turns, List<Optional<Answer>> answers) {
    List<Inquiry> changed = new ArrayList<>();
    for (int index = 0; index < turns.size(); index++) {
      Inquiry inquiry = turns.get(index).inquiry();
      if (answers.get(index).map(inquiry::setAnswer).orElse(false)) {
        changed.add(inquiry);
      }
      inquiry.noteAsked(turns.get(index).interview(), System.nanoTime(), pace);
    }
    return changed;
  }

  /** Gives this answer to those that have none yet, and returns them. */
  List<Inquiry> standInForMissing(Answer answer) {
    List<Inquiry> missing = open.values().stream().filter(each -> each.answer() == null).toList();
    missing.forEach(inquiry -> inquiry.setAnswer(answer));
    return missing;
  }

  /**
   * A pod's own rule narrows when a volume is made for its planned node. It keeps its answer until
   * there is a new one, as having to wait would spoil that plan.
   */
  private Inquiry raise(Question question, List<Inquiry> before) {
    Answer answer = standIn.get();
    for (Inquiry old : before) {
      if (question instanceof Question.Placement && old.question() instanceof Question.Placement) {
        answer = old.answer();
      }
    }
    onNewQuestion.run();
    return new Inquiry(question, answer, System.nanoTime());
  }
}
