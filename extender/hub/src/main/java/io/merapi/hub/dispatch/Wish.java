package io.merapi.hub.dispatch;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.hub.Part;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Template;
import io.merapi.hub.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What a workload needs a turn for. */
sealed interface Wish {
  /**
   * Members for some parts.
   *
   * @param parts all that it has, but for those of {@code autos}
   * @param open those of them that may be placed
   * @param needed how many of those must be
   * @param autos the templates that are to be split by the members' room, and placed too
   * @param isFresh whether nothing of it is in any member
   */
  record Place(
      List<Part> parts,
      List<Part> open,
      int needed,
      List<Template> autos,
      boolean isFresh,
      boolean isRepair)
      implements Wish {}

  /** More of its queue for a Job that stays where it is: it has been scaled up, or resumed. */
  record Amend(Part part) implements Wish {}

  /** For a workload with no Dispatch. */
  static Wish first(Workload workload) {
    return anew(workload, true);
  }

  /**
   * Nothing while parts are on their way in or out, so that those of one attempt stand alone.
   *
   * @param resumer the UID of a Command that waits to resume it, or empty
   */
  static Optional<Wish> next(
      Workload workload, List<Part> parts, Predicate<Part> isLost, String resumer) {
    if (!parts.stream().allMatch(workload::canMake)
        || parts.stream()
            .anyMatch(part ->
                part.stage() == Part.Stage.WITHDRAWING
                    || (part.awaitsItsStart() && !isLost.test(part)))) {
      return Optional.empty();
    }
    List<Part> open = parts.stream().filter(part -> isOpen(part, isLost)).toList();
    if (open.size() == parts.size()) {
      return Optional.of(anew(workload, parts.stream().noneMatch(Part::countsAgainstItsQueue)));
    }
    if (open.isEmpty()) {
      return workload.key().kind() == Key.Kind.JOB && !isLost.test(parts.getFirst())
          ? amendment(workload, parts.getFirst(), resumer)
          : Optional.empty();
    }
    boolean hasSurvivors =
        parts.stream().anyMatch(part -> part.countsAgainstItsQueue() && !open.contains(part));
    if (hasSurvivors && workload.anchorAmong(parts).filter(open::contains).isPresent()) {
      return Optional.empty();
    }
    int missing = workload.minimumOf(parts.size()) - (parts.size() - open.size());
    boolean isRepair = missing > 0 || open.stream().anyMatch(Part::countsAgainstItsQueue);
    return Optional.of(new Place(parts, open, Math.max(1, missing), List.of(), false, isRepair));
  }

  /** It is in no member, or in one that is lost. It stays charged there until it has another. */
  static boolean isOpen(Part part, Predicate<Part> isLost) {
    return part.stage() == Part.Stage.WAITING
        || (part.countsAgainstItsQueue() && isLost.test(part));
  }

  private static Wish anew(Workload workload, boolean isFresh) {
    List<Part> parts = workload.parts();
    int needed = workload.startsWhole() ? parts.size() : workload.minimumOf(parts.size());
    return new Place(parts, parts, needed, workload.autoTemplates(), isFresh, !isFresh);
  }

  private static Optional<Wish> amendment(Workload workload, Part part, String resumer) {
    if (part.stoppedIn() == JobPhase.ABORTED
        && !resumer.isEmpty()
        && !resumer.equals(part.resumedBy())) {
      return Optional.of(new Amend(part.stopped(JobPhase.ABORTED, resumer)));
    }
    Map<String, Integer> wanted = workload.templateOf(part).replicas();
    return part.countsAgainstItsQueue() && exceeds(wanted, part.replicas())
        ? Optional.of(new Amend(part.resized(wanted)))
        : Optional.empty();
  }

  static boolean exceeds(Map<String, Integer> wanted, Map<String, Integer> granted) {
    return wanted.entrySet().stream()
        .anyMatch(task -> task.getValue() > granted.getOrDefault(task.getKey(), 0));
  }
}
