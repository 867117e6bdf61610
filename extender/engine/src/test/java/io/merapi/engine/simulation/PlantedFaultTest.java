package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The simulation must notice each of these faults, by the check that is meant for it. The sound
 * engine passes the same seeds in {@link SimulationTest}. To save time, each fault meets only the
 * seeds of one flavour, or with none those about starvation.
 */
@Tag("rig")
class PlantedFaultTest {
  private static final int MOST_SEEDS = 300;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          an ancestor's capability is ignored # queue/Overrun.java \
            # for (Queue queue : leaf.lineage()) # for (Queue queue : java.util.List.of(leaf)) \
            # the (limit|guarantee) that binding # QUEUE_TREE
          an idle guarantee is lent # queue/Guarantee.java \
            # unlent.add(resource, amount); # ; \
            # the guarantee that binding # QUEUE_TREE
          a node group's limit is ignored # queue/NodeGroupRules.java \
            # needed > limit.amount() - # needed > 99_000 + limit.amount() - \
            # in node group # NODE_GROUPS
          a victim gang is split # eviction/Spares.java \
            # rest.total() >= minimum.total() # rest.total() + 1 >= minimum.total() \
            # leaves .* whole|members of highest priority # NO_RESERVATIONS
          a pod's protection is ignored # eviction/Protections.java \
            # || !disruption.preemptable() # || false \
            # never to be evicted # PROTECTIONS
          equal priority is enough to preempt # eviction/Rights.java \
            # claimant.priority() > holder.priority() # claimant.priority() >= holder.priority() \
            # has that right # NO_RESERVATIONS
          every candidate is evicted # eviction/VictimSearch.java \
            # new Choice(goal, found.occupants(), \
            # new Choice(goal, candidates, \
            # a placement that spares # NO_RESERVATIONS
          a claim's room is not kept # reservation/Precedence.java \
            # if (reservation.isClaim()) { return Right.NONE; \
            # if (reservation.isClaim()) { return Right.TAKE; \
            # did not then start|room was not kept # NO_RESERVATIONS
          backfill ignores the estimate # reservation/Precedence.java \
            # Timing.after(state.now(), estimate) <= start.notBefore() # true \
            # while the large gang waits #
          a surplus subgroup is evicted in part # eviction/Spares.java \
            # Objects.requireNonNullElse(member.subGroup(), member) # member \
            # the peers that # TOPOLOGY
          a freed node wakes nobody # planner/Trigger.java \
            # node.roomFor(shape.request()) > 0 # false \
            # was not woken|was missed # NO_RESERVATIONS
          """)
  void isCaught(
      String fault,
      String file,
      String sound,
      String faulty,
      String complaint,
      @Nullable Flavour likeliest,
      @TempDir Path folder)
      throws IOException, ReflectiveOperationException {
    try (Mutant mutant = Mutant.of(file, sound, faulty, folder)) {
      IntConsumer runs = mutant.runs();

      assertThat(
              IntStream.rangeClosed(1, MOST_SEEDS)
                  .filter(seed ->
                      Runs.isAboutStarvation(seed)
                          ? likeliest == null
                          : new Dice(seed).has(likeliest))
                  .mapToObj(seed -> failureOf(runs, seed))
                  .filter(Pattern.compile(complaint).asPredicate())
                  .findFirst())
          .as("the complaint when %s", fault)
          .isPresent();
    }
  }

  private static String failureOf(IntConsumer runs, int seed) {
    Throwable failure = catchThrowable(() -> runs.accept(seed));
    return failure == null ? "" : failure.getMessage();
  }
}
