package io.merapi.engine.simulation;

import static io.merapi.engine.simulation.Dice.MINUTE;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.Evictor;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One run in which a large gang waits in a full cluster, while small jobs keep coming. */
final class Starvation {
  private static final String LARGE = "large";
  private static final int LONGEST_JOB = 30;

  /** For borrowers to stop, and for the minute by which jobs are ended here. */
  private static final long SLACK = Evictor.GRACE_PERIOD + MINUTE;

  private final World world;
  private final Dice dice;
  private final int nodes;
  private final boolean hasTwoQueues;
  private final int oneInWithNoEstimate;
  private final Map<String, Long> lengths = new HashMap<>();

  Starvation(World world, Dice dice) {
    this.world = world;
    this.dice = dice;
    this.nodes = dice.between(1, 3);
    this.hasTwoQueues = dice.oneIn(2);
    this.oneInWithNoEstimate = dice.oneOf(1, 4, 1000, 1000);
    world.observe(new Auditor(world));
    world.observe(new Lifetimes(world, this::length));
  }

  void run() {
    setUp();
    for (int job = 0; job < 4 * nodes; job++) {
      submitSmallJob();
      world.runFor(Evictor.GRACE_PERIOD);
    }
    // Those that found no room are older than the large gang, and so would rightly go first.
    List.copyOf(world.store().groups.keySet()).stream()
        .filter(name -> world.store().membersOf(name).stream().anyMatch(pod -> !pod.holdsRoom()))
        .forEach(this::delete);
    GangDraft large = gang(LARGE).pods(dice.between(1, nodes), pod("cpu=1,gpu=4").notPreemptable());
    // Against another queue's jobs, only being overdue makes it sure of its turn.
    world.submit(hasTwoQueues ? large.slaWaitingTime(0) : large);
    world.runFor(MINUTE);
    long latest = 0;
    long promised = Long.MAX_VALUE;
    List<String> reserved = List.of();
    while (world.nodesOf(LARGE).isEmpty()) {
      Booking booking = world.report(LARGE).booking();
      assertThat(booking).as("the reservation of the large gang").isNotNull();
      // While its start is unknown it may move to nodes with fewer pods, and then waits for those.
      if (!booking.nodes().equals(reserved)) {
        reserved = booking.nodes();
        latest = lastEnd();
      }
      promised = Math.min(promised, Objects.requireNonNullElse(booking.estimatedStart(), promised));
      assertThat(world.now())
          .as("the time, while the large gang waits with %s", booking)
          .isLessThanOrEqualTo(Math.min(latest, promised) + SLACK);
      clearAwayFinishedJobs();
      if (world.store().groups.size() < 4 * nodes + 6) {
        submitSmallJob();
      }
      dice.sometimes(20, world::restart);
      world.runFor(MINUTE);
    }
  }

  private void setUp() {
    // A queue's share comes before any reservation, so two queues that reclaim are given none.
    Policy.Sharing sharing = dice.oneOf(Policy.Sharing.values());
    PolicyDraft policy =
        dice.oneIn(2)
            ? PolicyDraft.shipped().sharing(hasTwoQueues ? Policy.Sharing.NONE : sharing)
            : PolicyDraft.withoutEviction().sharing(sharing);
    world.configure(policy.with(Policy.Feature.SLA));
    world.nodes("node", nodes, "cpu=8,gpu=4");
    world.put(QueueDraft.queue("other").weight(dice.between(1, 3)));
    world.evictor().stopAfter(() -> dice.between(0, (int) Evictor.GRACE_PERIOD));
  }

  private void submitSmallJob() {
    String name = "small" + lengths.size();
    long length = dice.between(2, LONGEST_JOB) * MINUTE;
    lengths.put(name, length);
    GangDraft job =
        gang(name)
            .pods(dice.oneOf(1, 1, 2), pod("cpu=1,gpu=" + dice.oneOf(1, 1, 2)).controlled())
            .queue(hasTwoQueues ? dice.oneOf("default", "other") : "default");
    dice.sometimes(4, job::notPreemptable);
    if (!dice.oneIn(oneInWithNoEstimate)) {
      job.estimate(length + dice.oneOf(0, 0, 5) * MINUTE);
    }
    world.submit(job);
  }

  private Long length(PodSpec pod) {
    return lengths.get(Store.groupOf(pod));
  }

  private long lastEnd() {
    return world.store().pods.values().stream().mapToLong(this::endOf).max().orElseThrow();
  }

  private long endOf(PodSpec pod) {
    return pod.holdsRoom() && length(pod) != null
        ? pod.times().startedAt() + Math.max(length(pod), expectedLength(pod))
        : 0;
  }

  private long expectedLength(PodSpec pod) {
    return Lifetimes.expected(world.store(), pod) instanceof Long expected ? expected : 0;
  }

  private void clearAwayFinishedJobs() {
    List.copyOf(world.store().groups.keySet()).stream()
        .filter(name -> world.store().membersOf(name).stream().allMatch(PodSpec::hasEnded))
        .forEach(this::delete);
  }

  private void delete(String name) {
    world.deletePodsOf(name);
    world.apply(new Event.RemoveGroup(world.store().groups.get(name).ref()));
  }
}
