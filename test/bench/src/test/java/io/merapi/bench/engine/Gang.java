package io.merapi.bench.engine;

import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.spec.TopologyWish;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A PodGroup and its like pods, which take the direct lane. */
record Gang(GroupSpec group, List<PodSpec> pods) {
  private static final String NAMESPACE = "bench";
  private static final Disruption OWNED = new Disruption(true, true, 0, true, Set.of());

  static Resources amounts(long cpus, long gibibytes, long gpus, long pods) {
    Map<String, Long> amounts =
        new HashMap<>(Map.of("cpu", cpus * 1000, "memory", gibibytes << 30, "pods", pods));
    if (gpus > 0) {
      amounts.put("nvidia.com/gpu", gpus);
    }
    return new Resources(amounts);
  }

  static ShapeSpec shape(long cpus, long gibibytes, long gpus) {
    return ShapeSpec.of(amounts(cpus, gibibytes, gpus, 1));
  }

  static Gang of(
      long serial, String queue, int size, ShapeSpec shape, @Nullable TopologyWish wish) {
    GroupRef ref = new GroupRef(NAMESPACE, "gang-" + serial);
    return new Gang(
        new GroupSpec(
            ref,
            ref.name(),
            serial,
            queue,
            0,
            size,
            Map.of(),
            Resources.NONE,
            wish,
            List.of(),
            GroupTerms.DEFAULT,
            TaskTopology.NONE,
            Map.of(),
            null,
            null,
            null),
        IntStream.range(0, size).mapToObj(rank -> member(ref, rank, shape)).toList());
  }

  static PodSpec running(PodSpec pod, String node, long now) {
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        pod.shape(),
        node,
        PodSpec.Phase.RUNNING,
        false,
        new PodTimes(now, null, null, false),
        pod.membership(),
        pod.grant());
  }

  private static PodSpec member(GroupRef group, int rank, ShapeSpec shape) {
    String name = group.name() + "-" + rank;
    return new PodSpec(
        new PodRef(name, NAMESPACE, name),
        Map.of(),
        shape,
        null,
        PodSpec.Phase.PENDING,
        false,
        PodTimes.UNKNOWN,
        new PodSpec.Membership(group, "", rank, 0, null, false, false, true, OWNED),
        Grant.NONE);
  }
}
