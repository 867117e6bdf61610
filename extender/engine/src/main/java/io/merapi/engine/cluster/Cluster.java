package io.merapi.engine.cluster;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTerm;
import io.merapi.engine.spec.ShapeSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ledger. Every change to who holds what passes through {@link #relocate}, which keeps nodes,
 * their cards, devices and NUMA nodes, domain totals, accounts and censuses in step.
 */
public final class Cluster {
  private final ResourceIndex resources = new ResourceIndex();
  private final Nodes nodes = new Nodes();
  private final Censuses censuses = new Censuses(nodes);
  private final Map<ShapeSpec, Shape> shapes = new HashMap<>();
  private final Map<String, Pod> pods = new HashMap<>();
  private final Hosts hosts = new Hosts();
  private final Set<Pod> terminating = new LinkedHashSet<>();
  private final Map<String, NumaReport> numaReports = new HashMap<>();
  private boolean heedsNuma = true;
  private int placedPods;
  private @Nullable Changes changes;

  public ResourceIndex resources() {
    return resources;
  }

  public Nodes nodes() {
    return nodes;
  }

  public Hosts hosts() {
    return hosts;
  }

  /** Placed or not. The cost follows the pods in the term's namespaces. */
  public Stream<Pod> podsSelectedBy(PodTerm term) {
    return censuses.podsInReachOf(term).filter(pod -> term.matches(pod.spec()));
  }

  public @Nullable Pod findPod(String uid) {
    return pods.get(uid);
  }

  /** How many pods hold room. */
  public int placedPods() {
    return placedPods;
  }

  /** The pods that hold room while they shut down. */
  public Collection<Pod> terminating() {
    return Collections.unmodifiableSet(terminating);
  }

  /** Adds or changes a node; with no spec, removes it. Its pods stay on it either way. */
  public Node describeNode(String name, @Nullable NodeSpec spec) {
    Node node = nodes.obtain(name);
    // Censuses and accounts count by labels, so its pods leave under the old ones and return under
    // the new.
    node.pods().forEach(pod -> count(pod, node, -1));
    nodes.describe(
        node, spec, spec == null ? Amounts.NONE : resources.amountsOf(spec.allocatable()));
    node.pods().forEach(pod -> count(pod, node, 1));
    Forecasts.review(this, node);
    changes().noteChange(node);
    applyNumaReport(node);
    nodes.forgetIfUnused(node);
    return node;
  }

  /** Adds or changes a node's NUMA report; with none, removes it. The node need not exist. */
  public void describeNuma(String name, @Nullable NumaReport report) {
    NumaReport old = report == null ? numaReports.remove(name) : numaReports.put(name, report);
    Node node = nodes.find(name);
    if (node != null && heedsNuma && !Objects.equals(old, report)) {
      applyNumaReport(node);
    }
  }

  /** While they are not heeded, NUMA reports are only kept. */
  public void heedNuma(boolean heeds) {
    if (heeds != heedsNuma) {
      heedsNuma = heeds;
      // As a change of each node, since it also decides where a pod's own policy lets it go.
      List.copyOf(nodes.all()).forEach(node -> describeNode(node.name(), node.spec()));
    }
  }

  /** Returns whether any node has grown too hot, or has cooled. */
  public boolean measure(LoadPolicy policy, Map<String, MeasuredLoad> byNode) {
    Set<Node> wereHot = nodes.tooHot();
    nodes.measure(policy, byNode);
    Set<Node> areHot = nodes.tooHot();
    wereHot.stream()
        .filter(node -> !areHot.contains(node))
        .forEach(node -> changes().freedNodes().add(node));
    return !areHot.equals(wereHot);
  }

  public void setZones(Zones zones) {
    nodes.setZones(zones);
    nodes.all().stream()
        .filter(node -> node.label(Lending.LABEL) != null)
        .forEach(node -> changes().noteChange(node));
  }

  /** Adds or changes a pod. One that still needs a node keeps the room that was planned for it. */
  public Pod putPod(PodSpec spec, @Nullable Tenant tenant) {
    Shape shape = acquireShape(spec.shape());
    Pod pod = pods.get(spec.ref().uid());
    if (pod == null) {
      pod = new Pod(spec, shape);
      pods.put(spec.ref().uid(), pod);
      redescribe(pod, spec, shape, tenant, boundSpot(pod, spec));
      return pod;
    }
    Shape oldShape = pod.shape();
    Spot target = spec.needsNode() && pod.node() != null ? Spot.of(pod) : boundSpot(pod, spec);
    redescribe(pod, spec, shape, tenant, target == null ? null : Forecasts.settle(target, spec));
    releaseShape(oldShape);
    return pod;
  }

  public void removePod(Pod pod) {
    vacate(pod);
    terminating.remove(pod);
    censuses.withdraw(pod);
    pods.remove(pod.spec().ref().uid());
    releaseShape(pod.shape());
  }

  /** Gives up the room that a pod holds. */
  public void vacate(Pod pod) {
    Node node = pod.node();
    if (node != null) {
      relocate(pod, null);
      node.heat().unsettle(pod);
      changes().noteDeparture(pod, node);
      reviewNuma(node);
      nodes.forgetIfUnused(node);
    }
  }

  /** What has changed since the last call, or null if nothing has. */
  public @Nullable Changes takeChanges() {
    Changes taken = changes;
    changes = null;
    return taken;
  }

  /** The same, but leaving them to be taken. */
  public @Nullable Changes peekAtChanges() {
    return changes;
  }

  Changes changes() {
    if (changes == null) {
      changes = new Changes();
    }
    return changes;
  }

  void relocate(Pod pod, @Nullable Spot target) {
    Node origin = pod.node();
    if (origin != null) {
      origin.remove(pod);
      charge(pod, origin, -1);
    }
    pod.occupy(target);
    if (target != null) {
      target.node().add(pod);
      charge(pod, target.node(), 1);
    }
  }

  /** Call when a pod has really changed, or come to where it is. */
  void settleHeat(Pod pod, @Nullable Node origin) {
    boolean wasTooHot = origin != null && origin.heat().isTooHot();
    if (origin != null) {
      origin.heat().unsettle(pod);
    }
    Node node = pod.node();
    if (node != null) {
      node.heat().settle(pod);
    }
    if (origin != null && wasTooHot && !origin.heat().isTooHot()) {
      changes().freedNodes().add(origin);
    }
  }

  private void redescribe(
      Pod pod, PodSpec spec, Shape shape, @Nullable Tenant tenant, @Nullable Spot target) {
    Node origin = pod.node();
    // Being bound as planned, or starting to run, frees nothing and must wake nobody.
    boolean holdsTheSame =
        origin != null
            && target != null
            && origin.equals(target.node())
            && pod.grant().takesTheSameAs(target.grant())
            && pod.held().equals(shape.requestWith(target.grant()))
            && Objects.equals(pod.tenant(), tenant)
            && pod.spec().terminating() == spec.terminating()
            && pod.spec().labels().equals(spec.labels());
    if (origin != null && pod.spec().needsNode() && origin.name().equals(spec.node())) {
      origin.numa().noteBoundAsPlanned(spec);
    }
    relocate(pod, null);
    if (origin != null && !holdsTheSame) {
      changes().noteDeparture(pod, origin);
    }
    censuses.withdraw(pod);
    pod.describe(spec, shape, tenant);
    censuses.enrol(pod);
    if (spec.terminating() && spec.holdsRoom()) {
      terminating.add(pod);
    } else {
      terminating.remove(pod);
    }
    relocate(pod, target);
    settleHeat(pod, origin);
    if (target != null && !holdsTheSame) {
      changes().noteArrival(pod);
    }
    if (target != null) {
      Forecasts.review(this, target.node());
    }
    if (target != null && !target.node().equals(origin)) {
      reviewNuma(target.node());
    }
    if (origin != null) {
      reviewNuma(origin);
      nodes.forgetIfUnused(origin);
    }
  }

  private void applyNumaReport(Node node) {
    NumaReport report = node.spec() == null ? null : numaReports.get(node.name());
    if (nodes.describeNuma(node, report, heedsNuma)) {
      changes().noteChange(node);
    } else if (node.numa().hasPolicy()) {
      changes().freedNodes().add(node);
    }
  }

  private void reviewNuma(Node node) {
    if (node.numa().review()) {
      changes().freedNodes().add(node);
    }
  }

  private @Nullable Spot boundSpot(Pod pod, PodSpec spec) {
    String name = spec.node();
    return name != null && spec.holdsRoom()
        ? new Spot(pod, nodes.obtain(name), spec.grant())
        : null;
  }

  private void charge(Pod pod, Node node, int sign) {
    placedPods += sign;
    nodes.classes().noteChange(node);
    hosts.count(pod, sign);
    count(pod, node, sign);
  }

  private static void count(Pod pod, Node node, int sign) {
    Tenant tenant = pod.tenant();
    if (tenant != null) {
      tenant.charge(pod.held(), sign, node);
    }
    pod.countedIn().forEach(census -> census.countSelected(pod, node, sign));
    pod.shape().antiAffinity().forEach(census -> census.countObjector(node, sign));
  }

  private Shape acquireShape(ShapeSpec spec) {
    Shape shape = shapes.computeIfAbsent(spec, _ -> new Shape(spec, resources, nodes, censuses));
    shape.countUsers(1);
    return shape;
  }

  private void releaseShape(Shape shape) {
    if (shape.countUsers(-1) == 0) {
      shapes.remove(shape.spec());
      shape.prerequisites().forEach(censuses::release);
      shape.antiAffinity().forEach(censuses::release);
    }
  }
}
