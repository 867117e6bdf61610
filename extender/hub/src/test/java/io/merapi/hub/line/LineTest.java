package io.merapi.hub.line;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.hub.Room;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.time.Timing;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Samples;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Serialization;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** With the real engine, which decides on the test's own thread. */
class LineTest implements EngineThread, Line.Listener {
  private final Engine engine = new Engine(Timing.DEFAULT);
  private final Line line = new Line(this, new EventRecorder(_ -> {}, "test"), (_, _) -> {});
  private final SequencedSet<Key> turns = new LinkedHashSet<>();
  private long now = 1_000_000;

  LineTest() {
    line.listen(this);
    engine.apply(Fleet.adapt(new Event.SetPolicy(Policy.DEFAULT)));
    line.setRoom(room(16, 16));
  }

  @Override
  public void submit(Consumer<Engine> work) {
    engine.setTime(now);
    work.accept(engine);
    line.flush(engine);
    engine.decide().forEach(line::hear);
  }

  @Override
  public <T> T ask(Function<Engine, T> question) {
    return question.apply(engine);
  }

  @Override
  public void turnHasCome(Key key) {
    turns.add(key);
  }

  @Override
  public void reasonHasChanged(Key key) {}

  private static Room room(long size, long free) {
    return new Room(gpus(size).amounts(), gpus(free).amounts(), gpus(free).amounts());
  }

  private static Resources gpus(long count) {
    return new Resources(Map.of(Samples.GPU, count));
  }

  private static Key key(String name) {
    return new Key(Key.Kind.JOB, "lab", name);
  }

  private void queue(String name, String spec) {
    line.describe(
        null,
        Serialization.shared()
            .unmarshal(
                "metadata: {name: %s, uid: %s}\nspec: {%s}".formatted(name, name, spec),
                Queue.class));
  }

  /** Its queue is the first letter of its name. */
  private void put(
      String name, @Nullable Resources held, @Nullable Resources wanted, Entry.Standing standing) {
    var subject =
        new Entry.Subject(
            "", "Job", name, "2027-01-01T00:00:00Z", name.substring(0, 1), null, Map.of());
    line.put(key(name), new Entry(subject, held, null, wanted, standing));
  }

  private void want(String name, long count) {
    put(name, null, gpus(count), Entry.Standing.IN_LINE);
  }

  private List<String> turns() {
    return turns.stream().filter(line::hasTurn).map(Key::name).toList();
  }

  @Test
  void weightsDivideWhatTheMembersOwnJobsLeave() {
    queue("a", "weight: 3");
    queue("b", "weight: 1");
    line.setRoom(room(100, 8));

    line.together(() ->
        IntStream.range(0, 20)
            .forEach(index -> Stream.of("b", "a").forEach(queue -> want(queue + index, 1))));

    assertThat(turns().subList(0, 8)).filteredOn(name -> name.startsWith("a")).hasSize(6);
  }

  @Test
  void aTurnIsNoGoodOnceTheLimitHasBeenLowered() {
    queue("a", "capability: {nvidia.com/gpu: 8}");
    want("a1", 8);
    assertThat(line.take(key("a1"), gpus(9))).isFalse();

    queue("a", "capability: {nvidia.com/gpu: 4}");

    assertThat(line.take(key("a1"), gpus(8))).isFalse();
    now += 1_000;
    submit(_ -> {});
    assertThat(line.reasonOf(key("a1")).orElseThrow().message()).contains("capability of 4");
  }

  @Test
  void oneThatNoMemberTakesKeepsNothingAndARepairGoesFirst() {
    queue("a", "capability: {nvidia.com/gpu: 8}");
    line.together(() -> Stream.of("a1", "a2").forEach(name -> want(name, 8)));
    assertThat(turns()).containsExactly("a1");

    put("a1", null, gpus(8), Entry.Standing.BARRED);
    assertThat(turns()).containsExactly("a2");
    assertThat(line.take(key("a2"), gpus(8))).isTrue();
    put("a2", gpus(8), null, Entry.Standing.IN_LINE);
    want("a1", 4);
    assertThat(turns()).isEmpty();

    put("a2", gpus(4), gpus(4), Entry.Standing.REPAIR);
    assertThat(turns()).containsExactly("a2");
  }

  @Test
  void oneThatIsLetBackInGoesBeforeALaterOneThatHasItsTurn() {
    queue("a", "capability: {nvidia.com/gpu: 8}");
    put("a1", null, gpus(8), Entry.Standing.BARRED);
    want("a2", 8);
    assertThat(turns()).containsExactly("a2");

    line.together(() -> {
      want("a1", 8);
      line.reopen();
    });

    assertThat(turns()).containsExactly("a1");
  }

  @Test
  void whatAnAbsentMemberRunsTakesNoRoomFromTheOthers() {
    queue("a", "weight: 1");
    put("a1", gpus(16), null, Entry.Standing.IN_LINE);
    want("a2", 16);
    assertThat(turns()).isEmpty();

    line.setRoom(room(16, 16));

    assertThat(turns()).containsExactly("a2");
  }
}
