package io.merapi.bench.cluster;

import static io.merapi.bench.cluster.Manifests.GANG_SIZE;

import io.merapi.sandbox.Component;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** The extender's own memory, in a large cluster and over a long time. */
final class Footprint {
  private static final int NODES = 5_000;
  private static final int PODS = 100_000;
  private static final int CHURNING_NODES = 1_000;
  private static final int LIVING_GANGS = 50;
  private static final int READINGS = 12;
  private static final Duration IDLE_SPELL = Duration.ofMinutes(1);
  private static final Duration BETWEEN_GANGS = Duration.ofSeconds(1);

  private final Stage stage;
  private final Loads loads;
  private final ProcessHandle extender;

  Footprint(Stage stage) {
    this.stage = stage;
    loads = new Loads(stage);
    extender = stage.process(Component.EXTENDER);
  }

  void ofALargeCluster() throws InterruptedException {
    stage.growTo(NODES);
    loads.lonePods();
    System.out.println("Lone pods with none running | " + loads.lonePods());
    stage.api.sendAll(loads.populate(PODS), Manifests::start);
    stage.settle();
    System.out.println("Lone pods with all running | " + loads.lonePods());
    // What the load has set off, such as compilation, is no part of idling.
    Thread.sleep(IDLE_SPELL.dividedBy(2));
    Duration before = Meter.cpuOf(List.of(extender));
    Thread.sleep(IDLE_SPELL);
    Duration spent = Meter.cpuOf(List.of(extender)).minus(before);
    System.out.printf(
        "%,d nodes and %,d pods: %,.0f MiB resident, %.2f%% of a core when idle%n",
        NODES, PODS, resident(), 100.0 * spent.toMillis() / IDLE_SPELL.toMillis());
  }

  /** Gangs of the direct lane and Jobs of the other come by turns, run, and go. */
  void overTime(Duration length) throws InterruptedException {
    stage.growTo(CHURNING_NODES);
    Queue<Runnable> endings = new ArrayDeque<>();
    Instant start = Instant.now();
    int pods = 0;
    try (Binds binds = new Binds(stage.api)) {
      for (int reading = 1; reading <= READINGS; reading++) {
        Duration age = length.multipliedBy(reading).dividedBy(READINGS);
        while (Instant.now().isBefore(start.plus(age))) {
          endings.add(pods / GANG_SIZE % 2 == 0 ? startGang() : startJob());
          stage.api.sendAll(binds.await(GANG_SIZE), bind -> Manifests.start(bind.pod()));
          pods += GANG_SIZE;
          Thread.sleep(BETWEEN_GANGS);
          if (endings.size() > LIVING_GANGS) {
            endings.remove().run();
          }
        }
        System.out.printf(
            "After %d min and %,d pods: %,.0f MiB resident%n", age.toMinutes(), pods, resident());
      }
    }
  }

  private Runnable startGang() {
    List<String> gang = stage.names(1);
    loads.submit(gang.getFirst()).await();
    return () -> loads.delete(gang);
  }

  /** No garbage collector runs here, so the ending removes what the Job owns too. */
  private Runnable startJob() {
    String job = stage.names(1).getFirst();
    stage.api.send(Manifests.job(job, Contender.EXTENDER)).await();
    return () -> {
      String uid = stage.api.json(Manifests.JOBS + "/" + job).at("/metadata/uid").asString();
      stage.api.send(Manifests.deletion(Manifests.JOBS + "/" + job)).await();
      loads.deleteOwned(job + "-" + uid, Manifests.membersOf(job + "-worker"));
    };
  }

  private double resident() {
    return Meter.mebibytes(extender, "VmRSS");
  }
}
