package io.merapi.translate;

import static io.merapi.api.scheduling.QueueAccess.NAMESPACES;
import static io.merapi.api.scheduling.QueueAccess.PRIORITY_CLASSES;
import static io.merapi.translate.Manifests.annotated;
import static io.merapi.translate.Manifests.group;
import static io.merapi.translate.Manifests.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.protocol.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The groups are in the namespace "team". */
class QueueGatesTest {
  private static final String NOT_LISTED =
      "queue lab does not list namespace team in merapi.io/allowed-namespaces";

  private final World world = new World();

  private static Queue lab(String namespaces) {
    return annotated(queue("lab", ""), NAMESPACES, namespaces);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"team|true", "a, team ,b|true", "a team|true", "teams|false", "*|false", "''|false"})
  void onlyAListedNamespaceIsLetIn(String list, boolean isLetIn) {
    world.put(lab(list), group("train", "queue: lab"));

    assertThat(world.lastGroup().fault()).isEqualTo(isLetIn ? null : NOT_LISTED);
  }

  @ParameterizedTest
  @CsvSource({
    "priorityClassName: low,",
    "minMember: 1,",
    "priorityClassName: high, queue lab does not list priority class high in merapi.io/allowed-priority-classes"
  })
  void aGroupNeedsAListedPriorityClassOrNone(String spec, String fault) {
    world.put(
        annotated(queue("lab", ""), PRIORITY_CLASSES, "low"),
        group("train", "queue: lab, " + spec));

    assertThat(world.lastGroup().fault()).isEqualTo(fault);
  }

  @Test
  void aChildCannotWidenItsAncestorsList() {
    Queue leaf = annotated(queue("leaf", "parent: unit"), NAMESPACES, "team");

    world.put(lab("other"), queue("unit", "parent: lab"), leaf, group("train", "queue: leaf"));

    assertThat(world.lastGroup().fault())
        .startsWith("queue lab, which is above queue leaf, does not list namespace team");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "parent: gone", "parent: leaf"})
  void theRootsListHoldsWhateverAQueuesParent(String spec) {
    Queue root = annotated(queue("root", ""), NAMESPACES, "other");

    world.put(root, queue("leaf", spec), group("train", "queue: leaf"));

    assertThat(world.lastGroup().fault()).startsWith("queue root, which is above queue leaf,");
  }

  @Test
  void aGroupThatCameBeforeItsQueueIsHeldToItsListUntilThatNamesIt() {
    world.put(group("train", "queue: lab"), lab("other"));
    assertThat(world.lastGroup().fault()).isEqualTo(NOT_LISTED);

    world.put(lab("other,team"));
    assertThat(world.lastGroup().fault()).isNull();
  }

  @Test
  void aNarrowedListLeavesAGroupItsRepairsUntilItAsksForMore() {
    world.put(lab("team"), group("train", "queue: lab, minMember: 2"), lab("other"));
    assertThat(world.lastGroup().fault()).isNull();
    assertThat(world.lastGroup().terms().dismissal()).isEqualTo(NOT_LISTED);

    world.put(group("train", "queue: lab, minMember: 20"));
    assertThat(world.lastGroup().fault()).isEqualTo(NOT_LISTED);
  }

  @Test
  void aNewGroupOfTheSameNameInheritsNothing() {
    world.put(lab("team"), group("train", "queue: lab"), lab("other"));

    world.remove(group("train", "queue: lab")).put(group("train", "queue: lab"));

    assertThat(world.lastGroup().fault()).isEqualTo(NOT_LISTED);
  }

  @Test
  void aGroupThatIsEditedPastAListKeepsItsQueueAndItsPriority() {
    world.put(lab("other"), Manifests.of(PriorityClass.class, "high", "", "value: 900"));

    world.put(group("gang", "minMember: 1, queue: lab, priorityClassName: high"));

    assertThat(world.lastGroup().fault()).isEqualTo(NOT_LISTED);
    assertThat(world.lastGroup().queue()).isEqualTo("default");
    assertThat(world.lastGroup().priority()).isZero();
  }

  @Test
  void aListTouchesNoGroupOfAnotherQueue() {
    world.events.clear();

    world.put(lab("other")).remove(lab("other"));

    assertThat(world.all(Event.PutGroup.class)).isEmpty();
  }
}
