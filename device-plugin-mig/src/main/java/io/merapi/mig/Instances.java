package io.merapi.mig;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.FailedCuts;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigEdits;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.plugin.Division;
import io.merapi.gpu.plugin.container.Containers;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Terms;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.kube.Loop;
import io.merapi.kubelet.RefusedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Divides cards in hardware: a container gets a MIG instance of each of its cards. */
final class Instances implements Division {
  private static final Duration SETTLING = Duration.ofMillis(200);

  private final Keeper keeper;
  private final Fetcher fetcher;
  private final MigEdits edits;
  private final Loop keeping;
  private final Runnable onChange;
  private volatile @Nullable Survey latest;

  Instances(Keeper keeper, Fetcher fetcher, MigEdits edits, Loop keeping, Runnable onChange) {
    this.keeper = keeper;
    this.fetcher = fetcher;
    this.edits = edits;
    this.keeping = keeping;
    this.onChange = onChange;
  }

  @Override
  public Terms terms(Settings settings) {
    List<Finding> findings = keeper.findings();
    Map<String, Optional<String>> exclusions = new HashMap<>();
    Map<String, String> failures = new TreeMap<>();
    Set<String> notices = new LinkedHashSet<>();
    Optional.ofNullable(latest)
        .flatMap(survey -> MigModes.defect(survey.base()))
        .ifPresent(notices::add);
    for (Finding finding : findings) {
      exclusions.put(finding.card().uuid(), finding.exclusion());
      failures.putAll(finding.failures());
      notices.addAll(finding.notices());
      finding
          .layout()
          .ifPresent(
              layout -> Layouts.strangers(finding.card(), layout, settings).forEach(notices::add));
    }
    MigLayouts layouts = Layouts.offered(findings, settings);
    return new Terms(
        Map.of(),
        card ->
            exclusions.getOrDefault(
                card.uuid(), Optional.of("its MIG profiles have not been read yet")),
        List.copyOf(notices),
        Map.of(
            VgpuNames.MIG_LAYOUTS,
            layouts.groups().isEmpty() ? "" : layouts.format(),
            VgpuNames.MIG_FAILURES,
            FailedCuts.format(failures)));
  }

  @Override
  public void acquaint(Survey survey) {
    keeper.meet(survey);
  }

  @Override
  public void follow(Survey survey, Containers containers) {
    boolean first = latest == null;
    latest = survey;
    if (first) {
      Thread.ofVirtual().name("keeper").start(() -> keeping.run(() -> tend(containers)));
    }
    keeping.wake();
  }

  @Override
  public Grant check(Pod pod, String container, Survey survey) {
    return keeper.check(pod, container, survey);
  }

  @Override
  public Function<Path, Edits> outfit(
      Holder holder, List<Gpu> cards, Survey survey, DriverEdits driver) {
    List<Instance> instances =
        fetcher.fetch(holder.podUid(), List.copyOf(Demand.ordersOf(holder).values()));
    try {
      Edits own = edits.of(instances, survey.base().gpus().inventory(), driver);
      return _ -> own;
    } catch (MissingException missing) {
      throw new RefusedException(String.valueOf(missing.getMessage()));
    }
  }

  /** The spec can be written only once the instance is cut, which may be just before the start. */
  @Override
  public Duration settling() {
    return SETTLING;
  }

  private void tend(Containers containers) {
    keeper.tend(
        Objects.requireNonNull(latest),
        containers::holders,
        (before, after) -> {
          containers.renew(holder -> isOutdated(holder, before, after));
          onChange.run();
        });
  }

  /**
   * An instance that is made again has other device nodes, and the old ones may be a neighbour's.
   */
  static boolean isOutdated(Holder holder, Finding before, Finding after) {
    Order order = Demand.ordersOf(holder).get(after.card().uuid());
    Map<Order, Instance> was = before.instances();
    Map<Order, Instance> is = after.instances();
    if (order == null || is == null) {
      return false;
    }
    return was == null
        || before.card().minor() != after.card().minor()
        || (was.containsKey(order) && !Objects.equals(was.get(order), is.get(order)));
  }
}
