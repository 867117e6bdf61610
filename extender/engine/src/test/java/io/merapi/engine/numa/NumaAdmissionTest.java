package io.merapi.engine.numa;

import static io.merapi.engine.numa.NumaPods.pod;
import static io.merapi.engine.world.GangDraft.gang;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

class NumaAdmissionTest {
  @Test
  void aJobIsAdmittedByWhatTheNumaNodesHoldWhenIdle() {
    World world = new World();
    Machine machine =
        new Machine(
            world, "a", NumaLayout.Alignment.SINGLE_NUMA_NODE, false, 0, List.of("cpu=8", "cpu=8"));
    world.start(gang("running").pods(2, pod("cpu=8")));
    machine.catchUp();

    world.putGroup(gang("narrow").ofAJob().pods(2, pod("cpu=8")));
    world.putGroup(gang("wide").ofAJob().pods(1, pod("cpu=9")));
    world.settle();

    assertThat(world.report("narrow").phase()).isEqualTo(GroupPhase.INQUEUE);
    assertThat(world.report("wide").phase()).isEqualTo(GroupPhase.PENDING);
    assertThat(world.reason("wide")).contains("NUMA");
  }
}
