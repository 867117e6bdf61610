package io.merapi.gpu.mig;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.gpu.host.WholeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Breaks off each task at every NVML call and every write, and has a new cutter take over. A dead
 * process is one whose calls and writes have no more effect, as the cutter keeps nothing else.
 *
 * <p>The tasks work on slices 0 to 3. Beside them are a foreign instance, a busy and an idle one.
 */
class CrashTest {
  enum Task {
    CUT("", "2g.20gb@0"),
    RELEASE("2g.20gb@0", ""),
    RECONCILE("2g.20gb@0 2g.20gb@2", "4g.40gb@0"),
    REBUILD("", "2g.20gb@2");

    private final String before;
    private final String after;

    Task(String before, String after) {
      this.before = before;
      this.after = after;
    }
  }

  enum Break {
    DEATH_BEFORE_CALL,
    DEATH_BEFORE_WRITE,
    /** The driver fails, before or after it has made a change, and the process lives on. */
    FAILURE_AT_CHANGE
  }

  /** What happens before the next cutter starts. */
  enum Meanwhile {
    NOTHING,
    THE_PODS_END,
    ANOTHER_TAKES_THE_FREE_PLACES
  }

  private static final class Death extends RuntimeException {}

  @TempDir Path folder;
  private MigNode node;
  private List<Order> neighbours;
  private List<String> neighboursAtFirst;
  private String checkpointAtFirst;

  @BeforeEach
  void start() throws Exception {
    node = new MigNode(folder, "A100");
    neighbours = List.of(node.order("pod/busy", "1g.10gb@5"), node.order("pod/idle", "1g.10gb@6"));
    // This leaves a lower id free, which would betray a neighbour that had been made again.
    node.machine.run("cut 0 1g.10gb 0");
    node.machine.run("cut 0 1g.10gb 4");
    node.cutter.reconcile(node.card, neighbours, _ -> false);
    node.machine.run("destroy 0 0");
    node.machine.occupyInstance(0, 5);
    neighboursAtFirst = node.machine.run("instances").lines().toList();
    checkpointAtFirst = Files.readString(node.checkpoint());
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @ParameterizedTest
  @EnumSource
  void aBreakAtAnyPointLeaksNothingAndHarmsNoNeighbour(Task task) throws Exception {
    Set<String> states = new HashSet<>();
    for (Break kind : Break.values()) {
      prepare(task);
      String untouched = state();
      int point = 1;
      for (; breaksOff(task, kind, point); point++) {
        String state = state();
        boolean isNew = states.add(state);
        for (Meanwhile meanwhile : isNew ? List.of(Meanwhile.values()) : List.<Meanwhile>of()) {
          prepare(task);
          breaksOff(task, kind, point);
          recover(task, meanwhile, "%s %d, then %s".formatted(kind, point, meanwhile));
        }
        if (isNew || !state.equals(untouched)) {
          prepare(task);
        }
      }
      assertThat(point)
          .as("points of " + kind)
          .isGreaterThan(kind == Break.DEATH_BEFORE_CALL ? 60 : 2);
      assertThat(workedOn()).as("unbroken").isEqualTo(places(task.after));
    }
    assertThat(states).hasSizeGreaterThanOrEqualTo(5);
  }

  private void prepare(Task task) throws Exception {
    node.machine.run("trap off");
    workedOn().forEach(place -> node.machine.run("destroy 0 " + place.replaceAll(".*@| bare", "")));
    Files.writeString(node.checkpoint(), task == Task.REBUILD ? "{\"form" : checkpointAtFirst);
    for (String place : places(task.before)) {
      node.cutter.cut(orderFor(place));
    }
  }

  /** False if the task has fewer points, and so ran to its end. */
  private boolean breaksOff(Task task, Break kind, int point) {
    var writes = new AtomicInteger();
    node.machine.run(
        switch (kind) {
          case DEATH_BEFORE_CALL -> "trap fail " + point;
          case DEATH_BEFORE_WRITE -> "trap off";
          case FAILURE_AT_CHANGE -> "trap fail " + point + " changes";
        });
    BooleanSupplier reached =
        () ->
            point
                <= (kind == Break.DEATH_BEFORE_WRITE
                    ? writes.get()
                    : Integer.parseInt(node.machine.run("calls").strip()));
    var files =
        new CheckpointFiles(
            node.checkpoints,
            node.machine.procfs(),
            (file, text) -> {
              writes.incrementAndGet();
              if (kind != Break.FAILURE_AT_CHANGE && reached.getAsBoolean()) {
                throw new Death();
              }
              WholeFiles.write(file, text);
            });
    try {
      perform(task, new Cutter(node, files));
      return reached.getAsBoolean();
    } catch (Death | MigException _) {
      return true;
    }
  }

  private void perform(Task task, Cutter cutter) throws MigException {
    switch (task) {
      case CUT -> cutter.cut(orderFor(task.after));
      case RELEASE, RECONCILE, REBUILD ->
          cutter.reconcile(node.card, wanted(places(task.after)), _ -> false);
    }
  }

  private void recover(Task task, Meanwhile meanwhile, String story) throws MigException {
    node.machine.run("trap off");
    List<String> needed = meanwhile == Meanwhile.NOTHING ? places(task.after) : List.of();
    List<String> foreign = new ArrayList<>();
    if (meanwhile == Meanwhile.ANOTHER_TAKES_THE_FREE_PLACES) {
      places(task.after + " " + task.before).stream().filter(this::cutByHand).forEach(foreign::add);
    }

    CardState state = node.cutter.reconcile(node.card, wanted(needed), _ -> false);

    assertThat(state.failures()).as(story).isEmpty();
    assertThat(workedOn()).as(story).isEqualTo(needed.isEmpty() ? foreign : needed);
    assertThat(state.obstacles())
        .as(story)
        .hasSize(1 + foreign.size())
        .allMatch(obstacle -> obstacle.kind() == Obstacle.Kind.FOREIGN);
    assertThat(node.machine.run("instances").lines()).as(story).containsAll(neighboursAtFirst);
    assertThat(
            new CheckpointFiles(node.checkpoints, node.machine.procfs()).read(node.card).entries())
        .as(story)
        .map(Checkpoint.Entry::order)
        .containsExactlyInAnyOrderElementsOf(wanted(needed));
  }

  private boolean cutByHand(String place) {
    try {
      node.machine.run("cut 0 " + place.replace('@', ' '));
      return true;
    } catch (IllegalStateException refusal) {
      assertThat(refusal).hasMessageContaining("no room");
      return false;
    }
  }

  private String state() throws IOException {
    Path file = node.checkpoint();
    return node.machine.run("instances") + (Files.exists(file) ? Files.readString(file) : "");
  }

  private List<String> workedOn() {
    return node.instances().stream().filter(place -> !place.startsWith("1g")).toList();
  }

  private List<Order> wanted(List<String> places) {
    return Stream.concat(neighbours.stream(), places.stream().map(this::orderFor)).toList();
  }

  private Order orderFor(String place) {
    return node.order("pod/" + place, place);
  }

  private static List<String> places(String words) {
    return Stream.of(words.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
  }
}
