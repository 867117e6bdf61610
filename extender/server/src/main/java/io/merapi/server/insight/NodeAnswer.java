package io.merapi.server.insight;

import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.protocol.Overview;
import io.merapi.engine.spec.CardCut;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.CardModels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node as it goes over the wire. A job is a position in the list of jobs, or null if unnamed. */
record NodeAnswer(
    String name,
    @Nullable String hyperNode,
    boolean inService,
    boolean reserved,
    String model,
    double gpus,
    double gpusUsed,
    double cpu,
    double cpuUsed,
    long memory,
    long memoryUsed,
    int pods,
    List<Whole> whole,
    List<Card> cards) {
  private static final String MEMORY = "memory";

  record Whole(@Nullable Integer job, double gpus) {}

  record Card(
      String uuid,
      String model,
      long memory,
      boolean healthy,
      @Nullable String fault,
      int slices,
      List<Share> shares) {}

  record Share(
      @Nullable Integer job,
      long memory,
      int cores,
      @Nullable String profile,
      int start,
      int size) {}

  static NodeAnswer of(
      Overview.OfNode node, @Nullable String hyperNode, Map<GroupRef, Integer> jobs) {
    NodeSpec spec = node.spec();
    // By name, so that a job's cells stay in their places from one answer to the next.
    List<PodSpec> pods =
        node.pods().stream().sorted(Comparator.comparing(pod -> pod.ref().name())).toList();
    Map<Optional<Integer>, Double> whole = new LinkedHashMap<>();
    Map<String, List<Share>> shares = new HashMap<>();
    for (PodSpec pod : pods) {
      Integer job = pod.membership() == null ? null : jobs.get(pod.membership().group());
      double gpus = Gpus.heldBy(pod, new Grant(List.of(), pod.grant().claims()), spec);
      if (gpus > 0) {
        whole.merge(Optional.ofNullable(job), gpus, Double::sum);
      }
      pod.grant()
          .shares()
          .forEach(share ->
              shares
                  .computeIfAbsent(share.card(), _ -> new ArrayList<>())
                  .add(shareOf(share, job)));
    }
    return new NodeAnswer(
        spec.name(),
        hyperNode,
        spec.isInService(),
        node.isReserved(),
        CardModels.on(spec),
        Gpus.on(spec),
        pods.stream().mapToDouble(pod -> Gpus.heldBy(pod, pod.grant(), spec)).sum(),
        coresIn(spec.allocatable()),
        pods.stream().mapToDouble(pod -> coresIn(pod.shape().request())).sum(),
        memoryIn(spec.allocatable()),
        pods.stream().mapToLong(pod -> memoryIn(pod.shape().request())).sum(),
        pods.size(),
        whole.entrySet().stream()
            .map(entry -> new Whole(entry.getKey().orElse(null), entry.getValue()))
            .toList(),
        spec.cards().cards().stream()
            .map(card -> cardOf(card, shares.getOrDefault(card.uuid(), List.of())))
            .toList());
  }

  private static Card cardOf(CardSpec card, List<Share> shares) {
    int slices = card.layout() == null ? 0 : card.layout().slices();
    return new Card(
        card.uuid(),
        CardModels.of(card),
        card.memory(),
        card.healthy(),
        card.fault(),
        slices,
        shares);
  }

  private static Share shareOf(CardShare share, @Nullable Integer job) {
    CardCut cut = share.cut();
    return cut == null
        ? new Share(job, share.memory(), share.cores(), null, 0, 0)
        : new Share(job, share.memory(), share.cores(), cut.profile(), cut.start(), cut.size());
  }

  private static double coresIn(Resources resources) {
    return OverviewAnswer.amountOf(resources, Resources.CPU).orElse(0.0);
  }

  private static long memoryIn(Resources resources) {
    return resources.amounts().getOrDefault(MEMORY, 0L);
  }
}
