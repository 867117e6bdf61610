package io.merapi.bench.cluster;

import static io.merapi.bench.cluster.Manifests.GANG_SIZE;

import io.merapi.bench.cluster.Binds.Bind;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The work that is put to a contender, and the timing of it. */
final class Loads {
  private static final int BACKLOG_PODS = 3_000;
  private static final int WAITING_PODS = 10_000;
  private static final int JOBS = 125;
  private static final int STEADY_GANGS = 100;
  private static final int LONE_PODS = 200;
  private static final int DEPARTURES = 25;

  /** It shares no factor with a second, so arrivals meet a periodic scheduler at every phase. */
  private static final Duration BETWEEN_ARRIVALS = Duration.ofMillis(97);

  private static final Duration BETWEEN_DEPARTURES = Duration.ofMillis(293);

  private final Stage stage;
  private final Api api;
  private final Contender contender;
  private final Queue<String> occupants = new ArrayDeque<>();

  Loads(Stage stage) {
    this.stage = stage;
    api = stage.api;
    contender = stage.contender;
  }

  /** The rate is from the first bind to the last, and latencies are from the contender's thaw. */
  Sample backlog() throws InterruptedException {
    List<String> gangs = stage.names(BACKLOG_PODS / GANG_SIZE);
    List<String> pods = membersOf(gangs);
    try (Binds binds = new Binds(api)) {
      List<Meter> meter = new ArrayList<>();
      stage.unseen(() -> {
        submitAdmitted(gangs);
        meter.add(new Meter(stage));
      });
      long start = System.nanoTime();
      if (!contender.schedules()) {
        api.sendAll(indices(pods), index -> Manifests.binding(pods.get(index), index / GANG_SIZE));
      }
      List<Bind> seen = binds.await(pods.size());
      Sample sample = sample(seen.getFirst().moment(), seen, _ -> start, meter.getFirst());
      delete(gangs);
      stage.settle();
      return sample;
    }
  }

  Sample steadyGangs() throws InterruptedException {
    Sample sample = arrivals(STEADY_GANGS, GANG_SIZE, Manifests::gangOf, this::submit);
    stage.clear();
    return sample;
  }

  Sample lonePods() throws InterruptedException {
    return arrivals(LONE_PODS, 1, pod -> pod, pod -> api.send(Manifests.lonePod(pod, contender)));
  }

  /** The rate and the latencies are from the creation of the first. */
  Sample jobs() throws InterruptedException {
    try (Binds binds = new Binds(api)) {
      Meter meter = new Meter(stage);
      long start = System.nanoTime();
      api.sendAll(stage.names(JOBS), name -> Manifests.job(name, contender));
      Sample sample = sample(start, binds.await(JOBS * GANG_SIZE), _ -> start, meter);
      stage.clear();
      return sample;
    }
  }

  /** Gives every GPU to a pod of no scheduler, and has many others wait. */
  void fill() throws InterruptedException {
    List<String> pods = membersOf(stage.names(stage.nodes() / GANG_SIZE));
    api.sendAll(indices(pods), node -> Manifests.resident(pods.get(node), "nobody", node, 8));
    occupants.addAll(pods);
    stage.settle();
    stage.unseen(() -> submitAdmitted(stage.names(WAITING_PODS / GANG_SIZE)));
    stage.awaitWrites();
    stage.settle();
  }

  /**
   * Frees the GPUs of one node after another. Latencies are from there to the binds that follow.
   */
  Sample departures() throws InterruptedException {
    try (Binds binds = new Binds(api)) {
      Meter meter = new Meter(stage);
      List<String> leaving =
          IntStream.range(0, DEPARTURES).mapToObj(_ -> occupants.remove()).toList();
      Map<String, Long> left =
          pace(leaving, BETWEEN_DEPARTURES, pod -> api.send(Manifests.deletion(pathOf(pod))));
      return sample(
          null,
          binds.await(DEPARTURES * GANG_SIZE),
          index -> left.get(leaving.get(index / GANG_SIZE)),
          meter);
    }
  }

  /** Adds so many of the contender's own pods, which need no GPU, evenly over the nodes. */
  List<String> populate(int count) throws InterruptedException {
    List<String> gangs = stage.names(count / GANG_SIZE);
    List<String> pods = membersOf(gangs);
    if (contender.knowsGangs()) {
      api.sendAll(gangs, gang -> Manifests.group(gang, true));
    }
    api.sendAll(
        indices(pods),
        index ->
            Manifests.resident(
                pods.get(index), contender.schedulerName(), index % stage.nodes(), 0));
    stage.settle();
    return pods;
  }

  /** Creates a gang as a user would, through the webhooks. */
  Future<?> submit(String gang) {
    Future<?> group =
        contender.knowsGangs() ? api.send(Manifests.group(gang, false)) : Future.succeededFuture();
    return group.compose(_ ->
        Future.all(
            Manifests.membersOf(gang).stream()
                .map(pod -> api.send(Manifests.member(pod, contender, false)))
                .toList()));
  }

  void delete(List<String> gangs) {
    api.sendAll(membersOf(gangs), pod -> Manifests.deletion(pathOf(pod)));
    if (contender.knowsGangs()) {
      api.sendAll(gangs, gang -> Manifests.deletion(Manifests.GROUPS + "/" + gang));
    }
  }

  void deleteOwned(String group, List<String> pods) {
    api.send(Manifests.deletion(Manifests.GROUPS + "/" + group)).await();
    api.sendAll(pods, pod -> Manifests.deletion(pathOf(pod)));
  }

  /** Latencies are from the first request for each arrival. Its pods stay. */
  private Sample arrivals(
      int count,
      int podsEach,
      Function<String, String> arrivalOf,
      Function<String, Future<?>> create)
      throws InterruptedException {
    try (Binds binds = new Binds(api)) {
      Meter meter = new Meter(stage);
      List<String> names = stage.names(count);
      Map<String, Long> created = pace(names, BETWEEN_ARRIVALS, create);
      List<Bind> seen = binds.await(count * podsEach);
      return sample(
          null, seen, index -> created.get(arrivalOf.apply(seen.get(index).pod())), meter);
    }
  }

  private void submitAdmitted(List<String> gangs) {
    if (contender.knowsGangs()) {
      api.sendAll(gangs, gang -> Manifests.group(gang, true));
    }
    api.sendAll(membersOf(gangs), pod -> Manifests.member(pod, contender, true));
  }

  /** Starts an action for each name, whether or not the last has ended, and says when. */
  private static Map<String, Long> pace(
      List<String> names, Duration pause, Function<String, Future<?>> action)
      throws InterruptedException {
    Map<String, Long> moments = new HashMap<>();
    List<Future<?>> started = new ArrayList<>();
    long start = System.nanoTime();
    for (String name : names) {
      Thread.sleep(pause.multipliedBy(started.size()).minusNanos(System.nanoTime() - start));
      moments.put(name, System.nanoTime());
      started.add(action.apply(name));
    }
    Future.all(started).await();
    return moments;
  }

  /** With no start there is no rate, as it would be only that of the load. */
  private static Sample sample(
      @Nullable Long start, List<Bind> seen, IntToLongFunction startOf, Meter meter)
      throws InterruptedException {
    long[] latencies =
        IntStream.range(0, seen.size())
            .mapToLong(index -> seen.get(index).moment() - startOf.applyAsLong(index))
            .toArray();
    double span = start == null ? Double.NaN : seen.getLast().moment() - start;
    return Sample.of(span, latencies, meter.stop());
  }

  private static String pathOf(String pod) {
    return Manifests.PODS + "/" + pod;
  }

  private static List<String> membersOf(List<String> gangs) {
    return gangs.stream().flatMap(gang -> Manifests.membersOf(gang).stream()).toList();
  }

  private static List<Integer> indices(List<?> items) {
    return IntStream.range(0, items.size()).boxed().toList();
  }
}
