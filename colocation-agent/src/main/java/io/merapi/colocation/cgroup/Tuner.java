package io.merapi.colocation.cgroup;

import io.merapi.colocation.cgroup.Wishes.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one pod's control files hold what is wished, and restores those that no longer are. */
public final class Tuner {
  /**
   * @param wished and {@code seen}, which the kernel may have rounded, are null until this process
   *     has written the file
   */
  private record Change(List<String> original, @Nullable String wished, @Nullable String seen) {
    boolean isOverwritten(String current) {
      return seen != null && !seen.equals(current);
    }
  }

  private final Map<File, Change> changes = new LinkedHashMap<>();
  private final Set<Cgroup> known = new HashSet<>();
  private boolean isForgetful;

  /** Whether some original value is kept in memory alone. */
  public boolean isForgetful() {
    return isForgetful;
  }

  /** Takes the pod's cgroup and those in it. Returns what the kernel has refused. */
  public List<String> apply(Collection<Cgroup> cgroups, Wishes wishes) {
    known.retainAll(cgroups);
    changes.keySet().removeIf(file -> !known.contains(file.cgroup()));
    cgroups.stream().filter(known::add).forEach(this::recall);
    Set<File> pending = new LinkedHashSet<>(changes.keySet());
    pending.addAll(wishes.all().keySet());
    Map<File, String> refusals = new LinkedHashMap<>();
    // A quota must stay within its parent's and above its burst, so the order that works varies.
    boolean hasProgressed = true;
    while (hasProgressed) {
      refusals.clear();
      hasProgressed = pending.removeIf(file -> settle(file, wishes.all().get(file), refusals));
    }
    return List.copyOf(refusals.values());
  }

  private void recall(Cgroup cgroup) {
    for (Knob knob : Knob.values()) {
      Originals.load(cgroup, knob)
          .ifPresent(
              original -> changes.put(new File(cgroup, knob), new Change(original, null, null)));
    }
  }

  private boolean settle(File file, @Nullable String wished, Map<File, String> refusals) {
    String current =
        file.cgroup().has(file.knob()) ? file.cgroup().read(file.knob()).orElse(null) : null;
    try {
      if (current == null) {
        changes.remove(file);
      } else if (wished == null) {
        restore(file, current);
      } else {
        change(file, current, wished);
      }
      return true;
    } catch (IOException failure) {
      if (file.cgroup().has(file.knob())) {
        refusals.put(
            file,
            "%s cannot be written: %s"
                .formatted(file.cgroup().nameOf(file.knob()), reasonOf(failure)));
      }
      return false;
    }
  }

  /** What another has written since, as the kubelet does in a resize, is the new original. */
  private void change(File file, String current, String wished) throws IOException {
    Change change = changes.get(file);
    if (change == null
        ? current.equals(wished)
        : wished.equals(change.wished) && !change.isOverwritten(current)) {
      return;
    }
    if (change == null || change.isOverwritten(current)) {
      List<String> original =
          file.knob().withSideEffects().stream()
              .map(knob -> file.cgroup().read(knob).orElse(""))
              .toList();
      isForgetful |=
          !Originals.store(file.cgroup(), file.knob(), original) && file.cgroup().has(file.knob());
      change = new Change(original, null, null);
      changes.put(file, change);
    }
    file.cgroup().write(file.knob(), wished);
    changes.put(
        file, new Change(change.original, wished, file.cgroup().read(file.knob()).orElse(wished)));
  }

  private void restore(File file, String current) throws IOException {
    Change change = Objects.requireNonNull(changes.get(file));
    List<Knob> knobs = file.knob().withSideEffects();
    for (int index = 0; index < knobs.size() && !change.isOverwritten(current); index++) {
      file.cgroup().write(knobs.get(index), change.original.get(index));
    }
    Originals.forget(file.cgroup(), file.knob());
    changes.remove(file);
  }

  private static String reasonOf(IOException failure) {
    return failure instanceof FileSystemException system
        ? Objects.requireNonNullElse(system.getReason(), "Permission denied")
        : String.valueOf(failure.getMessage());
  }
}
