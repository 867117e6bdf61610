package io.merapi.controllers.podgroup;

import static io.merapi.controllers.podgroup.Fixtures.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.merapi.api.Names;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MembersTest {
  private static final GroupKey KEY = new GroupKey("team", Fixtures.GROUP);

  private final Members members =
      new Members(pod -> pod.getSpec().getSchedulerName().equals("volcano"));

  @Test
  void countsFollowPodsThroughTheirLives() {
    Pod older = pod("z", Stage.WAITING, Map.of());
    older.getMetadata().setCreationTimestamp("2025-01-01T00:00:00Z");
    Pod waiting = pod("a", Stage.WAITING, Map.of());
    Pod placed = pod("a", Stage.PLACED, Map.of());
    Pod succeeded = pod("a", Stage.SUCCEEDED, Map.of());
    members.update(null, older);
    members.update(null, waiting);
    members.update(waiting, placed);
    assertThat(members.census(KEY)).isEqualTo(new Census(placed, 1, 1, 0, 0));
    members.update(placed, succeeded);
    assertThat(members.census(KEY)).isEqualTo(new Census(older, 1, 0, 0, 1));
    members.update(succeeded, null);
    members.update(older, null);
    assertThat(members.groupsIn("team")).isEmpty();
  }

  @Test
  void orphanKeepsItsGroupInUseButDoesNotShapeIt() {
    Pod orphan = pod("a", Stage.PLACED, Map.of(Names.GROUP_NAME, Fixtures.GROUP));
    orphan.getMetadata().setOwnerReferences(List.of());
    members.update(null, orphan);
    assertThat(members.census(KEY)).isEqualTo(new Census(null, 0, 1, 0, 0));
  }

  @Test
  void otherSchedulersPodIsNoMemberButCountsForARollout() {
    Pod foreign = pod("a", Stage.PLACED, Map.of());
    foreign.getSpec().setSchedulerName("default-scheduler");
    members.update(null, foreign);
    assertThat(members.census(KEY)).isEqualTo(Census.EMPTY);
    assertThat(members.placedOf(Fixtures.parse("metadata: {uid: owner}", ReplicaSet.class)))
        .isEqualTo(1);
  }
}
