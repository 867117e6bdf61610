package io.merapi.engine.numa;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node's NUMA nodes, and what its kubelet would do with one more pod. */
public final class NumaNodes {
  /** Equal for nodes whose kubelets would answer alike. */
  public record Likeness(List<Object> traits) {
    private static final Likeness NO_REPORT = new Likeness(List.of());
  }

  private final Supplier<List<PodSpec>> pods;
  private boolean isHeeded;
  private @Nullable Tenancy tenancy;
  private @Nullable Situation situation;

  /** Takes the source of the node's pods, which it reads only if the node has a policy. */
  public NumaNodes(Supplier<List<PodSpec>> pods) {
    this.pods = pods;
  }

  /** Null if there is no report. */
  public @Nullable NumaLayout layout() {
    return tenancy == null ? null : tenancy.kubelet().layout();
  }

  public boolean hasPolicy() {
    NumaLayout layout = layout();
    return layout != null && layout.alignment() != NumaLayout.Alignment.NONE;
  }

  /** Where they are not heeded, every pod is admitted, whichever policy it asks for. */
  public void describe(@Nullable NumaReport report, boolean heeded, Kubelets kubelets) {
    isHeeded = heeded;
    if (report == null || !heeded) {
      tenancy = null;
    } else if (tenancy != null && report.layout().equals(layout())) {
      tenancy.follow(report);
    } else {
      tenancy = new Tenancy(kubelets.of(report.layout()), report);
    }
    var _ = review();
  }

  /** Call whenever a pod comes or goes, in a trial or not. */
  public void noteMove() {
    situation = null;
  }

  public void noteBoundAsPlanned(PodSpec pod) {
    if (tenancy != null
        && hasPolicy()
        && !tenancy.kubelet().demandOf(pod.shape().numa()).isEmpty()) {
      tenancy.noteBoundAsPlanned(pod.ref().uid());
    }
  }

  /** Call after a pod has really come, changed or gone. Returns whether that may have made room. */
  public boolean review() {
    situation = null;
    return tenancy != null && hasPolicy() && tenancy.review(pods.get());
  }

  /** Whether one more such pod, and all in flight, are admitted whatever the order of events. */
  public boolean admit(NumaWish wish) {
    return admit(wish, 1, this::situationOf);
  }

  /** Whether it would be admitted if the node had no pods. */
  public boolean admitWhenEmpty(NumaWish wish) {
    return admit(wish, 1, known -> Situation.of(known.kubelet().pools().usable()));
  }

  /** How many more such pods are admitted, up to the given number. */
  public int roomFor(NumaWish wish, int most) {
    if (most == 0 || admit(wish, most, this::situationOf)) {
      return most;
    }
    int room = 0;
    while (admit(wish, room + 1, this::situationOf)) {
      room++;
    }
    return room;
  }

  /** Why a pod is not {@linkplain #admit admitted}, as words that can follow "3 nodes with". */
  public String objection(NumaWish wish) {
    String mismatch = NumaObjections.toSettings(layout(), wish);
    if (mismatch != null) {
      return mismatch;
    }
    Tenancy known = Objects.requireNonNull(tenancy);
    return NumaObjections.describe(
        known.kubelet(), situationOf(known), known.kubelet().demandOf(wish));
  }

  /** Whether the pod is likely to be admitted once the pods in flight have been reported. */
  public boolean mayAdmitLater(NumaWish wish) {
    return tenancy != null
        && forecast(wish, _ -> true) != 0
        && !situationOf(tenancy).arrivals().isEmpty();
  }

  /** 1 if the pod would be aligned on one NUMA node, 1/2 on two, and 0 if not at all. */
  public double alignmentOf(NumaWish wish) {
    int width = Integer.bitCount(forecast(wish, _ -> true));
    return width == 0 ? 0 : 1.0 / width;
  }

  /**
   * The UUIDs of the GPUs that are known to be far from where the pod's exclusive CPUs would be.
   */
  public Set<String> cardsFarFrom(NumaWish wish) {
    int near = forecast(wish, Resources.CPU::equals);
    return tenancy == null || near == 0
        ? Set.of()
        : tenancy.report().cards().entrySet().stream()
            .filter(card -> (card.getValue() & near) == 0)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
  }

  public Likeness likeness() {
    if (tenancy == null) {
      return Likeness.NO_REPORT;
    }
    return new Likeness(
        hasPolicy()
            ? List.of(tenancy.kubelet(), situationOf(tenancy))
            : List.of(tenancy.kubelet()));
  }

  private boolean admit(NumaWish wish, int copies, Function<Tenancy, Situation> situation) {
    if (isHeeded && NumaObjections.toSettings(layout(), wish) != null) {
      return false;
    }
    if (tenancy == null || wish.isEmpty() || !tenancy.kubelet().layout().alignment().refuses()) {
      return true;
    }
    Kubelet kubelet = tenancy.kubelet();
    Demand demand = kubelet.demandOf(wish);
    return demand.isEmpty()
        || kubelet.judge(situation.apply(tenancy).joinedBy(demand, copies)) == Orders.Finding.SAFE;
  }

  /** The NUMA nodes from which the pod would get the counted resources. None if it is unaligned. */
  private int forecast(NumaWish wish, Predicate<String> counted) {
    if (tenancy == null || !hasPolicy() || wish.isEmpty()) {
      return 0;
    }
    Kubelet kubelet = tenancy.kubelet();
    Amounts units = Forecast.of(kubelet.pools(), situationOf(tenancy), kubelet.demandOf(wish));
    return units == null ? 0 : kubelet.pools().numaNodesOf(units, counted);
  }

  private Situation situationOf(Tenancy known) {
    if (situation == null) {
      situation = known.situationWith(pods.get());
    }
    return situation;
  }
}
