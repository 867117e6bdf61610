package io.merapi.hub.data;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.data.DataSource;
import io.merapi.api.data.DataSourceClaim;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.translate.Marks;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches claims to DataSources. It goes by their specs, so that no status has to be waited for.
 */
public final class DataSources {
  /** What a claim and its DataSource have in common. */
  private record Identity(String system, String type, String name) {
    static Identity of(DataSource source) {
      return new Identity(
          source.getSpec().system(), source.getSpec().type(), source.getSpec().name());
    }

    static Identity of(DataSourceClaim claim) {
      DataSourceClaim.Spec spec = claim.getSpec();
      return new Identity(spec.system(), spec.dataSourceType(), spec.dataSourceName());
    }
  }

  private final Watch<DataSource> sources;
  private final Watch<DataSourceClaim> claims;
  private final Set<Key.Kind> kinds;
  private final SetMultimap<Identity, String> sourcesOf = HashMultimap.create();
  private final SetMultimap<Identity, String> claimsOf = HashMultimap.create();
  private final SetMultimap<Key, String> claimsFor = HashMultimap.create();
  private final List<Consumer<DataSourceClaim>> listeners = new CopyOnWriteArrayList<>();

  /** Takes the kinds of workload that the hub serves. */
  public DataSources(Watches watches, Set<Key.Kind> kinds) {
    this.kinds = kinds;
    sources = watches.of(DataSource.class);
    claims = watches.of(DataSourceClaim.class);
    sources.listen((before, after) -> {
      index(before, after);
      Stream.of(before, after)
          .filter(Objects::nonNull)
          .flatMap(source -> claimsLike(source).stream())
          .forEach(this::tell);
    });
    claims.listen((before, after) -> {
      index(before, after);
      Stream.of(before, after).filter(Objects::nonNull).forEach(this::tell);
    });
  }

  /** Has it hear of each workload whose locality may have changed. */
  public void listen(Consumer<Key> listener) {
    listeners.add(claim -> workloadOf(claim).ifPresent(listener));
  }

  /** Whether any workload could have a claim that is bound. */
  public synchronized boolean areInUse() {
    return !sourcesOf.isEmpty();
  }

  public synchronized Locality of(Key workload) {
    Set<String> clusters = null;
    Map<String, Set<String>> nodes = new TreeMap<>();
    for (DataSourceClaim claim : find(new TreeSet<>(claimsFor.get(workload)), claims)) {
      DataSource source = sourceOf(claim).orElse(null);
      if (source == null) {
        return new Locality(
            "DataSourceClaim %s is not bound: %s"
                .formatted(claim.getMetadata().getName(), describeLack(claim)),
            Set.of(),
            Map.of());
      }
      List<String> holders = source.getSpec().locality().clusterNames();
      clusters = clusters == null ? new TreeSet<>(holders) : clusters;
      clusters.retainAll(holders);
      PreferredNodes.of(source)
          .byCluster()
          .forEach((cluster, names) ->
              nodes.computeIfAbsent(cluster, _ -> new TreeSet<>()).addAll(names));
    }
    return clusters == null
        ? Locality.ANYWHERE
        : new Locality(
            clusters.isEmpty() ? "no cluster holds all the data that it claims" : null,
            clusters,
            nodes);
  }

  void onClaim(Consumer<DataSourceClaim> listener) {
    listeners.add(listener);
  }

  synchronized Optional<DataSource> sourceOf(DataSourceClaim claim) {
    return workloadOf(claim)
        .flatMap(_ ->
            sourcesLike(claim).stream()
                .min(
                    Comparator.comparing((DataSource source) ->
                            !source.getSpec().attributes().equals(claim.getSpec().attributes()))
                        .thenComparing(source -> source.getMetadata().getName())));
  }

  synchronized List<DataSource> sourcesLike(DataSourceClaim claim) {
    return find(sourcesOf.get(Identity.of(claim)), sources);
  }

  synchronized List<DataSourceClaim> claimsLike(DataSource source) {
    return find(claimsOf.get(Identity.of(source)), claims);
  }

  /** For a claim that has no DataSource. */
  String describeLack(DataSourceClaim claim) {
    Identity wanted = Identity.of(claim);
    return workloadOf(claim).isEmpty()
        ? "its workload must be a %s of its own namespace"
            .formatted(
                kinds.stream().sorted().map(Key.Kind::title).collect(Collectors.joining(" or ")))
        : "no DataSource has the system %s, the type %s and the name %s"
            .formatted(
                Marks.quote(wanted.system()),
                Marks.quote(wanted.type()),
                Marks.quote(wanted.name()));
  }

  /** A claim on another namespace's workload could keep that from starting. */
  private Optional<Key> workloadOf(DataSourceClaim claim) {
    DataSourceClaim.Workload workload = claim.getSpec().workload();
    String own = claim.getMetadata().getNamespace();
    return Key.Kind.of(workload.apiVersion(), workload.kind())
        .filter(kinds::contains)
        .filter(
            _ -> List.of("", own).contains(Objects.requireNonNullElse(workload.namespace(), "")))
        .map(kind -> new Key(kind, own, workload.name()));
  }

  private synchronized void index(@Nullable DataSource before, @Nullable DataSource after) {
    if (before != null) {
      sourcesOf.remove(Identity.of(before), Watch.key(before));
    }
    if (after != null) {
      sourcesOf.put(Identity.of(after), Watch.key(after));
    }
  }

  private synchronized void index(
      @Nullable DataSourceClaim before, @Nullable DataSourceClaim after) {
    if (before != null) {
      claimsOf.remove(Identity.of(before), Watch.key(before));
      workloadOf(before).ifPresent(key -> claimsFor.remove(key, Watch.key(before)));
    }
    if (after != null) {
      claimsOf.put(Identity.of(after), Watch.key(after));
      workloadOf(after).ifPresent(key -> claimsFor.put(key, Watch.key(after)));
    }
  }

  private void tell(DataSourceClaim claim) {
    listeners.forEach(listener -> listener.accept(claim));
  }

  private static <T extends HasMetadata> List<T> find(Set<String> keys, Watch<T> watch) {
    return keys.stream().flatMap(key -> watch.get(key).stream()).toList();
  }
}
