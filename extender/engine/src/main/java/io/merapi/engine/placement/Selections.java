package io.merapi.engine.placement;

import io.merapi.engine.gang.Headcount;
import io.merapi.engine.gang.Quorum;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ways to pick a gang's minimum when more members wait than it needs. */
public final class Selections {
  private static final int MOST_SELECTIONS = 64;
  private static final int MOST_STEPS = 4096;
  private static final int MOST_BATCHES = 64;

  private final List<Batch> batches;
  private final Quorum wanted;
  private final int[] counts;
  private final Set<List<Batch>> found = new LinkedHashSet<>();
  private int steps;

  private Selections(List<Batch> batches, Quorum wanted) {
    this.batches = batches;
    this.wanted = wanted;
    this.counts = new int[batches.size()];
  }

  /** Takes members in the order given: each role's share first, then the rest. Null if too few. */
  public static @Nullable List<Batch> firstOf(List<Batch> batches, Quorum wanted) {
    // Members that must all start have been picked already.
    if (hasSubGroups(batches) && Batch.countPods(batches) > wanted.total()) {
      return new SubGroupSelections(batches, wanted).first();
    }
    Selections selections = new Selections(batches, wanted);
    Map<String, Integer> roles = new HashMap<>(wanted.byRole());
    int left = wanted.total();
    for (int index = 0; index < batches.size(); index++) {
      Batch batch = batches.get(index);
      int taken = Math.min(batch.size(), roles.getOrDefault(batch.role(), 0));
      roles.merge(batch.role(), -taken, Integer::sum);
      selections.counts[index] = taken;
      left -= taken;
    }
    for (int index = 0; index < batches.size(); index++) {
      int taken = Math.min(left, batches.get(index).size() - selections.counts[index]);
      selections.counts[index] += taken;
      left -= taken;
    }
    return selections.chosenIfEnough();
  }

  /**
   * A bounded number of selections: those with the most of the earliest batches, then the smallest.
   */
  public static Set<List<Batch>> of(
      List<Batch> batches, Quorum wanted, Comparator<Batch> smallestFirst) {
    if (hasSubGroups(batches)) {
      return new SubGroupSelections(batches, wanted).all(smallestFirst);
    }
    Selections selections = new Selections(batches, wanted);
    selections.keep(firstOf(batches, wanted));
    if (batches.size() <= MOST_BATCHES) {
      selections.enumerate(0, wanted.total(), Batch.countPods(batches));
    }
    selections.keep(firstOf(batches.stream().sorted(smallestFirst).toList(), wanted));
    return selections.found;
  }

  private static boolean hasSubGroups(List<Batch> batches) {
    return batches.stream().anyMatch(batch -> batch.subGroup() != null);
  }

  private void enumerate(int index, int left, int available) {
    if (left == 0) {
      keep(chosenIfEnough());
      return;
    }
    if (available < left) {
      return;
    }
    int size = batches.get(index).size();
    for (int taken = Math.min(left, size);
        taken >= 0 && found.size() < MOST_SELECTIONS && steps++ < MOST_STEPS;
        taken--) {
      counts[index] = taken;
      enumerate(index + 1, left - taken, available - size);
    }
    counts[index] = 0;
  }

  private void keep(@Nullable List<Batch> selection) {
    if (selection != null) {
      found.add(selection);
    }
  }

  private @Nullable List<Batch> chosenIfEnough() {
    List<Batch> chosen = new ArrayList<>();
    Headcount headcount = new Headcount();
    for (int index = 0; index < batches.size(); index++) {
      if (counts[index] > 0) {
        chosen.add(batches.get(index).first(counts[index]));
        headcount.add(batches.get(index).role(), batches.get(index).subGroup(), counts[index]);
      }
    }
    return wanted.less(headcount).isEmpty() ? chosen : null;
  }
}
