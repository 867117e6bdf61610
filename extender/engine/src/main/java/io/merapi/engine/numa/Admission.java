package io.merapi.engine.numa;

import io.merapi.engine.numa.Demand.Step;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pod's way through the kubelet. Its choice of NUMA nodes is known. How it divides a container
 * among several is left to the device plugins and to which cores are whole, so every way is
 * followed, or only the first once the effort is spent.
 */
final class Admission {
  /** How far a pod has come: what is still free, and what its init containers have to lend. */
  private record Stage(Amounts free, Amounts lent) {}

  private final Pools pools;
  private final Situation.Arrival arrival;
  private final Effort effort;
  private final BitSet scarce = new BitSet();
  private Set<Stage> stages;

  Admission(Pools pools, Situation.Arrival arrival, Amounts free, Effort effort) {
    this.pools = pools;
    this.arrival = arrival;
    this.effort = effort;
    this.stages = Set.of(new Stage(free, Amounts.NONE));
  }

  /**
   * Returns the step at which the pod may be refused, or null.
   *
   * @param needsOutcomes false if it does not matter what the last step takes
   */
  @Nullable Step run(boolean needsOutcomes) {
    List<Step> steps = arrival.demand().steps();
    for (int index = 0; index < steps.size(); index++) {
      Step step = steps.get(index);
      Set<Stage> next = new LinkedHashSet<>();
      for (Stage stage : stages) {
        List<Integer> sets = choose(step, stage);
        if (sets.isEmpty()) {
          return step;
        }
        if (needsOutcomes || index < steps.size() - 1) {
          sets.forEach(set -> next.addAll(allocate(step, set, stage)));
        }
        if (effort.wasTooSmall()) {
          break;
        }
      }
      stages = next;
    }
    return null;
  }

  /** What may be left free once the pod is in. The first has it packed on the lowest NUMA nodes. */
  List<Amounts> outcomes() {
    return stages.stream().map(Stage::free).distinct().toList();
  }

  /** The pools in which more room could have changed the outcomes. */
  BitSet scarce() {
    return scarce;
  }

  private List<Integer> choose(Step step, Stage stage) {
    List<Integer> chosen = new ArrayList<>();
    Amounts within = stage.free().plus(stage.lent(), 1);
    for (int set : step.sets()) {
      boolean isThorough = effort.spend();
      if (!holdsAllThatIsLent(step, set, stage.lent())) {
        continue;
      }
      if (isThorough) {
        noteScarcity(step, set, stage.free());
      }
      if (pools.have(within, step.amounts(), set)) {
        chosen.add(set);
        if (!arrival.isAdrift() || !isThorough) {
          break;
        }
      }
    }
    return chosen;
  }

  private boolean holdsAllThatIsLent(Step step, int set, Amounts lent) {
    return lent.isEmpty()
        || step.amounts().keySet().stream()
            .allMatch(resource ->
                pools.count(lent, resource, set)
                    == pools.count(lent, resource, pools.everywhere()));
  }

  private void noteScarcity(Step step, int set, Amounts free) {
    for (String resource : step.amounts().keySet()) {
      pools.of(resource, set).stream()
          .filter(pool -> free.get(pool) < step.mostOf(resource))
          .forEach(scarce::set);
    }
  }

  private Set<Stage> allocate(Step step, int set, Stage before) {
    Set<Stage> reached = Set.of(before);
    for (String resource : step.amounts().keySet()) {
      Set<Stage> next = new LinkedHashSet<>();
      reached.forEach(stage -> allocate(step, resource, set, stage, next));
      reached = next;
    }
    return reached;
  }

  private void allocate(Step step, String resource, int set, Stage stage, Set<Stage> reached) {
    List<Integer> sources = pools.of(resource, set);
    int amount = step.amountOf(resource);
    long mostReused = Math.min(amount, pools.count(stage.lent(), resource, set));
    boolean mustReuse = !resource.equals(Resources.CPU) || arrival.demand().reusesCpus();
    long most = step.mostOf(resource) - (mustReuse ? mostReused : 0);
    for (long taken = amount - mostReused;
        taken <= most && (reached.isEmpty() || effort.spend());
        taken++) {
      for (Amounts fresh : divide(taken, sources, stage.free())) {
        Amounts free = stage.free().plus(fresh, -1);
        if (step.lends()) {
          reached.add(new Stage(free, stage.lent().plus(fresh, 1)));
        } else {
          divide(Math.max(0, amount - taken), sources, stage.lent())
              .forEach(reused -> reached.add(new Stage(free, stage.lent().plus(reused, -1))));
        }
      }
    }
  }

  /** The ways to take so many units from these pools. */
  private List<Amounts> divide(long units, List<Integer> sources, Amounts supply) {
    if (units == 0 || sources.isEmpty()) {
      return units == 0 ? List.of(Amounts.NONE) : List.of();
    }
    int pool = sources.getFirst();
    List<Integer> others = sources.subList(1, sources.size());
    long least = Math.max(0, units - others.stream().mapToLong(supply::get).sum());
    List<Amounts> ways = new ArrayList<>();
    for (long own = Math.min(units, supply.get(pool));
        own >= least && (ways.isEmpty() || effort.spend());
        own--) {
      for (Amounts rest : divide(units - own, others, supply)) {
        ways.add(rest.raisedTo(pool, own));
      }
    }
    return ways;
  }
}
