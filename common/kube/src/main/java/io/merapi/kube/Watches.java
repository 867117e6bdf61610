package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A program's watches, one for each type. Ask for them all, then {@link #start}. No object has its
 * managed fields, and a {@code trim} drops from each what else is not worth its memory.
 */
public final class Watches implements AutoCloseable {
  private final KubernetesClient client;
  private final Map<String, Feed<?>> feeds = new LinkedHashMap<>();

  public Watches(KubernetesClient client) {
    this.client = client;
  }

  /** Every object of a type, in all namespaces. */
  public <T extends HasMetadata> Watch<T> of(Class<T> type) {
    return watch(HasMetadata.getFullResourceName(type), type, null, "", _ -> {});
  }

  /** The same. It must be the first request for the type, as all later ones share its watch. */
  public synchronized <T extends HasMetadata> Watch<T> trimmed(Class<T> type, Consumer<T> trim) {
    String subject = HasMetadata.getFullResourceName(type);
    if (feeds.containsKey(subject)) {
      throw new IllegalStateException("There is a watch of " + subject + " already");
    }
    return watch(subject, type, null, "", trim);
  }

  /** Has all objects of a type read and heard of again, for a trim that has come to keep more. */
  public synchronized void reread(Class<? extends HasMetadata> type) {
    Optional.ofNullable(feeds.get(HasMetadata.getFullResourceName(type))).ifPresent(Feed::reread);
  }

  /** One object, which need not exist yet. The right to list and watch that name is enough. */
  public <T extends HasMetadata> Watch<T> named(
      Class<T> type, @Nullable String namespace, String name) {
    String subject = HasMetadata.getFullResourceName(type) + " " + Watch.key(namespace, name);
    return watch(subject, type, namespace, "metadata.name=" + name, _ -> {});
  }

  /** One cluster-wide object, which need not exist yet. */
  public <T extends HasMetadata> Watch<T> named(Class<T> type, String name) {
    return named(type, null, name);
  }

  /** The objects of one namespace that pass a field selector, which may be empty. */
  public <T extends HasMetadata> Watch<T> in(Class<T> type, String namespace, String fields) {
    String subject = HasMetadata.getFullResourceName(type) + " in " + namespace;
    return watch(subject, type, namespace, fields, _ -> {});
  }

  /** The objects of any namespace that pass a label selector. */
  public <T extends HasMetadata> Watch<T> labelled(Class<T> type, String selector) {
    String subject = HasMetadata.getFullResourceName(type) + " with " + selector;
    return select(subject, type, null, "labelSelector=" + Requests.encoded(selector), _ -> {});
  }

  /** The ResourceSlices of one node, of every driver. */
  public Watch<ResourceSlice> slicesOn(String node, Consumer<ResourceSlice> trim) {
    return watch(
        "resourceslices on " + node, ResourceSlice.class, null, "spec.nodeName=" + node, trim);
  }

  /** The pods on one node that have not ended. Those that have can pile up by the thousand. */
  public Watch<Pod> livePodsOn(String node, Consumer<Pod> trim) {
    String fields = "spec.nodeName=" + node + ",status.phase!=Succeeded,status.phase!=Failed";
    return watch("pods on " + node, Pod.class, null, fields, trim);
  }

  /**
   * Starts the watches that are not yet running, and waits until their listeners have heard of
   * every existing object. From then on a watch outlasts any error.
   *
   * @throws StartupException if a type is not installed or may not be listed
   */
  public void start() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    List<CompletableFuture<Boolean>> filling;
    synchronized (this) {
      filling =
          feeds.values().stream()
              .map(feed -> feed.start().exceptionally(done::completeExceptionally))
              .toList();
    }
    var _ =
        CompletableFuture.allOf(filling.toArray(CompletableFuture<?>[]::new))
            .thenAccept(done::complete);
    try {
      done.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof StartupException refusal ? refusal : failure;
    }
  }

  @Override
  public synchronized void close() {
    feeds.values().forEach(Feed::close);
  }

  private <T extends HasMetadata> Watch<T> watch(
      String subject, Class<T> type, @Nullable String namespace, String fields, Consumer<T> trim) {
    return select(subject, type, namespace, "fieldSelector=" + Requests.encoded(fields), trim);
  }

  @SuppressWarnings("unchecked") // The subject names the type.
  private synchronized <T extends HasMetadata> Watch<T> select(
      String subject,
      Class<T> type,
      @Nullable String namespace,
      String selectors,
      Consumer<T> trim) {
    return (Watch<T>)
        feeds
            .computeIfAbsent(
                subject,
                _ -> new Feed<>(client, subject, type, namespace, selectors, new Watch<>(trim)))
            .watch();
  }
}
