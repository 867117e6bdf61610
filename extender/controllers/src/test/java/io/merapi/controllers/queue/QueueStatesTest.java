package io.merapi.controllers.queue;

import static io.merapi.api.bus.Command.CLOSE_QUEUE;
import static io.merapi.api.bus.Command.OPEN_QUEUE;
import static io.merapi.api.bus.Command.SYNC_QUEUE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec;
import io.merapi.api.scheduling.QueueStatus;
import io.merapi.api.scheduling.QueueStatus.State;
import io.merapi.controllers.queue.QueueStates.Granted;
import io.merapi.controllers.queue.QueueStates.Outcome;
import io.merapi.controllers.queue.QueueStates.Refused;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class QueueStatesTest {
  private static final Standing NEW = new Standing(null, false);
  private static final Standing OPEN = Standing.OPEN;
  private static final Standing CLOSING = new Standing(State.CLOSING, false);
  private static final Standing CLOSED = new Standing(State.CLOSED, false);
  private static final Standing CLOSING_BY_PARENT = new Standing(State.CLOSING, true);
  private static final Standing CLOSED_BY_PARENT = new Standing(State.CLOSED, true);

  private final Map<String, Queue> queues = new HashMap<>();
  private final Set<String> occupied = new HashSet<>();
  private final QueueStates states =
      new QueueStates(name -> Optional.ofNullable(queues.get(name)), occupied::contains);

  @Test
  void aNewQueueOpensAndSoDoesOneOfUnknownState() {
    put("new", null, NEW);
    put("unknown", "root", new Standing(State.UNKNOWN, false));

    assertThat(settled("new")).isEqualTo(OPEN);
    assertThat(settled("unknown")).isEqualTo(OPEN);
  }

  @Test
  void aQueueIsClosingUntilItsLastGroupHasGoneAndThenStaysClosed() {
    put("team", null, OPEN);
    occupied.add("team");
    assertThat(command("team", CLOSE_QUEUE)).isEqualTo(new Granted(CLOSING));

    put("team", null, CLOSING);
    assertThat(settled("team")).isEqualTo(CLOSING);
    occupied.clear();
    assertThat(settled("team")).isEqualTo(CLOSED);

    put("team", null, CLOSED);
    occupied.add("team");
    assertThat(settled("team")).isEqualTo(CLOSED);
    assertThat(command("team", CLOSE_QUEUE)).isEqualTo(new Granted(CLOSED));
    assertThat(command("team", SYNC_QUEUE)).isEqualTo(new Granted(CLOSED));
    assertThat(command("team", OPEN_QUEUE)).isEqualTo(new Granted(OPEN));
  }

  @Test
  void allBelowAClosedQueueCloseWithoutWaitingForThoseBetween() {
    put("lab", null, CLOSED);
    put("team", "lab", OPEN);
    put("busy", "team", OPEN);
    put("new", "team", NEW);
    occupied.add("busy");

    assertThat(settled("team")).isEqualTo(CLOSED_BY_PARENT);
    assertThat(settled("busy")).isEqualTo(CLOSING_BY_PARENT);
    assertThat(settled("new")).isEqualTo(CLOSED_BY_PARENT);
  }

  @Test
  void onlyThoseClosedByAParentReopenWithIt() {
    put("lab", null, OPEN);
    put("team", "lab", CLOSING_BY_PARENT);
    put("intern", "team", CLOSED_BY_PARENT);
    put("retired", "lab", CLOSED);
    put("below-retired", "retired", CLOSED_BY_PARENT);

    assertThat(settled("team")).isEqualTo(OPEN);
    assertThat(settled("intern")).isEqualTo(OPEN);
    assertThat(command("intern", OPEN_QUEUE)).isEqualTo(new Granted(OPEN));
    assertThat(settled("retired")).isEqualTo(CLOSED);
    assertThat(settled("below-retired")).isEqualTo(CLOSED_BY_PARENT);
  }

  @Test
  void underAClosedQueueAChildCannotOpenButCanCloseInItsOwnRight() {
    put("lab", null, CLOSING);
    put("team", "lab", OPEN);
    put("intern", "team", CLOSED_BY_PARENT);

    assertThat(command("intern", OPEN_QUEUE))
        .isEqualTo(new Refused("queue lab above it is closed; open that first"));
    assertThat(command("intern", CLOSE_QUEUE)).isEqualTo(new Granted(CLOSED));
  }

  @Test
  void aMarkLeftByACrashBetweenTwoWritesIsFinishedOrCleared() {
    put("lab", null, CLOSED);
    put("team", "lab", new Standing(State.OPEN, true));
    assertThat(settled("team")).isEqualTo(CLOSED_BY_PARENT);

    put("lab", null, OPEN);
    assertThat(settled("team")).isEqualTo(OPEN);
  }

  @Test
  void rootCannotBeClosedByCommandByHandOrByAParent() {
    put("root", "other", CLOSED);
    put("other", "root", CLOSED);
    put("team", "root", OPEN);

    assertThat(command("root", CLOSE_QUEUE)).isEqualTo(new Refused("root cannot be closed"));
    assertThat(settled("root")).isEqualTo(OPEN);
    assertThat(settled("team")).isEqualTo(OPEN);
  }

  @Test
  void aQueueOnACycleOrWithoutItsParentFollowsNoOther() {
    put("hen", "egg", CLOSED);
    put("egg", "hen", CLOSED_BY_PARENT);
    put("chick", "hen", OPEN);
    put("shell", "egg", CLOSED_BY_PARENT);
    put("itself", "itself", CLOSED);
    put("orphan", "missing", CLOSED_BY_PARENT);

    assertThat(settled("egg")).isEqualTo(OPEN);
    assertThat(settled("chick")).isEqualTo(CLOSED_BY_PARENT);
    assertThat(settled("shell")).isEqualTo(OPEN);
    assertThat(settled("orphan")).isEqualTo(OPEN);
    assertThat(command("hen", OPEN_QUEUE)).isEqualTo(new Granted(OPEN));
    assertThat(command("itself", OPEN_QUEUE)).isEqualTo(new Granted(OPEN));
  }

  @Test
  void aBranchIsNamedForItsTopmostQueueHoweverDeep() {
    put("root", null, OPEN);
    put("level-0", "root", OPEN);
    for (int level = 1; level <= 20_000; level++) {
      put("level-" + level, "level-" + (level - 1), OPEN);
    }

    assertThat(states.branchOf(queue("level-20000"))).isEqualTo("level-0");
    assertThat(states.branchOf(queue("level-0"))).isEqualTo("level-0");
  }

  @Test
  void anUnknownActionIsRefusedWithTheKnownOnes() {
    put("team", null, OPEN);
    Refused refusal = new Refused("the action must be OpenQueue, CloseQueue or SyncQueue");

    assertThat(command("team", "closequeue")).isEqualTo(refusal);
    assertThat(command("team", null)).isEqualTo(refusal);
  }

  private void put(String name, @Nullable String parent, Standing standing) {
    Queue queue = new Queue();
    queue.getMetadata().setName(name);
    queue
        .getMetadata()
        .setAnnotations(Map.of(Queue.CLOSED_BY_PARENT, Boolean.toString(standing.byParent())));
    queue.setSpec(QueueSpec.unlimited(parent, /* reclaimable= */ true));
    queue.setStatus(new QueueStatus(standing.state(), Map.of(), 0, 0, 0, 0, 0, null));
    queues.put(name, queue);
  }

  private Queue queue(String name) {
    return requireNonNull(queues.get(name));
  }

  private Standing settled(String name) {
    return states.settled(queue(name));
  }

  private Outcome command(String name, @Nullable String action) {
    return states.commanded(queue(name), action);
  }
}
