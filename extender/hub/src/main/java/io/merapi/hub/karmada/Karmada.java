package io.merapi.hub.karmada;

import io.merapi.api.hub.Room;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.dispatch.Account;
import io.merapi.hub.line.Line;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Watch;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A hub's work where Karmada chooses the clusters and carries the objects there. */
public final class Karmada implements Controller {
  private final Line line;
  private final Watch<KarmadaCluster> clusters;
  private final Propagator propagator;
  private final Bindings bindings;
  private volatile Resources offered = Resources.NONE;

  /** Make it before the watches start. */
  public Karmada(Facilities facilities, Line line, DataSources data, String schedulerName) {
    this.line = line;
    clusters = facilities.watches().of(KarmadaCluster.class);
    propagator = new Propagator(facilities, schedulerName, this::reasonOf);
    bindings = new Bindings(facilities, line, data, propagator, () -> offered);
    line.listen(bindings);
    clusters.listen((_, _) -> addUp());
  }

  /** As in Volcano Global, only the bindings of Jobs and Deployments are held. */
  public static Optional<Key.Kind> heldKind(String apiVersion, String kind) {
    return Key.Kind.of(apiVersion, kind).filter(found -> found != Key.Kind.HYPERJOB);
  }

  /** Call once the watches are full. */
  public void refresh() {
    addUp();
    bindings.refresh();
  }

  @Override
  public void start() {
    propagator.start();
    bindings.start();
  }

  @Override
  public void close() {
    propagator.close();
    bindings.close();
  }

  public Optional<Account> explain(Key key) {
    return bindings.explain(key);
  }

  public List<Members.Row> rows() {
    return clusters.list().stream()
        .sorted(Comparator.comparing(Watch::key))
        .map(cluster ->
            new Members.Row(
                Watch.key(cluster),
                cluster.isReady() ? "Ready" : "NotReady",
                cluster.isReady()
                    ? ""
                    : cluster
                        .readiness()
                        .map(condition -> condition.path("message").asString(""))
                        .orElse(""),
                "Karmada",
                bindings.countIn(Watch.key(cluster)),
                cluster.size().amounts(),
                cluster.isReady() ? cluster.free().amounts() : Map.of()))
        .toList();
  }

  private @Nullable String reasonOf(Key key) {
    return bindings.reasonOf(key);
  }

  /** A resource stays known, so that what is charged of it outlasts the cluster that had it. */
  private synchronized void addUp() {
    List<KarmadaCluster> all = clusters.list();
    List<KarmadaCluster> ready = all.stream().filter(KarmadaCluster::isReady).toList();
    Resources old = offered;
    offered = all.stream().map(KarmadaCluster::size).reduce(old, Charges::most);
    Map<String, Long> size = Charges.sum(ready.stream().map(KarmadaCluster::size)).amounts();
    line.setRoom(
        new Room(size, Charges.sum(ready.stream().map(KarmadaCluster::free)).amounts(), size));
    if (!Charges.known(offered, old).equals(Charges.known(offered, offered))) {
      bindings.refresh();
    }
  }
}
