package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A program's watches, one for each type. Ask for them all, then {@link #start}. */
public final class Watches implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watches.class);
  // Paging also makes the first list a consistent read. Unpaged, any stale replica may answer it.
  private static final long PAGE_SIZE = 2000;
  private static final long SMALL_PAGE_SIZE = 25;

  private final KubernetesClient client;
  private final Map<String, Feed<?>> feeds = new LinkedHashMap<>();

  private record Feed<T extends HasMetadata>(SharedIndexInformer<T> informer, Watch<T> watch) {}

  public Watches(KubernetesClient client) {
    this.client = client;
  }

  /** Every object of a type, in all namespaces. */
  public <T extends HasMetadata> Watch<T> of(Class<T> type) {
    return watch(HasMetadata.getFullResourceName(type), client.resources(type).inAnyNamespace());
  }

  /**
   * Every object of a type, for a program with little memory. The first list comes in small pages,
   * and each is trimmed before the next is asked for.
   *
   * @param trim drops from each object what is not worth its memory
   */
  public <T extends HasMetadata> Watch<T> trimmed(Class<T> type, Consumer<T> trim) {
    String subject = "trimmed " + HasMetadata.getFullResourceName(type);
    Feed<T> feed =
        feed(
            subject,
            client.resources(type).inAnyNamespace().withLimit(SMALL_PAGE_SIZE),
            new Watch<>());
    // Handlers hear of nothing until the list is whole, which would be too late.
    feed.informer()
        .itemStore(
            new BasicItemStore<T>(Watch::key) {
              @Override
              public T put(String key, T object) {
                object.getMetadata().setManagedFields(List.of());
                trim.accept(object);
                return super.put(key, object);
              }
            });
    synchronized (this) {
      if (feeds.putIfAbsent(subject, feed) != null) {
        throw new IllegalStateException("There is a watch of " + subject + " already");
      }
    }
    return feed.watch();
  }

  /** One object, which need not exist yet. The right to list and watch that name is enough. */
  public <T extends HasMetadata> Watch<T> named(Class<T> type, String namespace, String name) {
    return watch(
        HasMetadata.getFullResourceName(type) + " " + Watch.key(namespace, name),
        client.resources(type).inNamespace(namespace).withName(name));
  }

  /** One cluster-wide object, which need not exist yet. */
  public <T extends HasMetadata> Watch<T> named(Class<T> type, String name) {
    return watch(
        HasMetadata.getFullResourceName(type) + " " + name, client.resources(type).withName(name));
  }

  /**
   * The ResourceSlices of one node, of every driver.
   *
   * @param trim drops from each slice, before anyone sees it, what is not worth its memory
   */
  public Watch<ResourceSlice> slicesOn(String node, Consumer<ResourceSlice> trim) {
    return watch(
        "resourceslices on " + node,
        client.resources(ResourceSlice.class).withField("spec.nodeName", node),
        new Watch<>(trim));
  }

  /**
   * The pods on one node that have not ended. Those that have can pile up by the thousand.
   *
   * @param trim drops from each pod, before anyone sees it, what is not worth its memory
   */
  public Watch<Pod> livePodsOn(String node, Consumer<Pod> trim) {
    return watch(
        "pods on " + node,
        client
            .pods()
            .inAnyNamespace()
            .withField("spec.nodeName", node)
            .withoutField("status.phase", "Succeeded")
            .withoutField("status.phase", "Failed"),
        new Watch<>(trim));
  }

  /**
   * Starts the watches that are not yet running, and waits until their listeners have heard of
   * every existing object. From then on a watch outlasts any error.
   *
   * @throws StartupException if a type is not installed or may not be listed
   */
  public void start() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    List<CompletableFuture<?>> filling = new ArrayList<>();
    synchronized (this) {
      feeds.forEach((subject, feed) ->
          filling.add(
              feed.informer()
                  .start()
                  .toCompletableFuture()
                  .thenCompose(_ -> feed.watch().full())
                  .exceptionally(
                      failure -> done.completeExceptionally(explain(subject, failure)))));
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
    feeds.values().forEach(feed -> feed.informer().stop());
  }

  private <T extends HasMetadata> Watch<T> watch(String subject, Informable<T> source) {
    return watch(subject, source, new Watch<>());
  }

  @SuppressWarnings("unchecked") // The subject names the type.
  private synchronized <T extends HasMetadata> Watch<T> watch(
      String subject, Informable<T> source, Watch<T> fresh) {
    return (Watch<T>)
        feeds
            .computeIfAbsent(subject, _ -> feed(subject, source.withLimit(PAGE_SIZE), fresh))
            .watch();
  }

  private static <T extends HasMetadata> Feed<T> feed(
      String subject, Informable<T> source, Watch<T> watch) {
    SharedIndexInformer<T> informer =
        source
            .runnableInformer(0)
            .removeNamespaceIndex()
            .addEventHandler(watch.handler())
            .exceptionHandler((started, failure) -> {
              if (!started && isRefusal(failure)) {
                return false;
              }
              LOG.warn("The watch of {} will be retried: {}", subject, Failures.describe(failure));
              return true;
            });
    return new Feed<>(informer, watch);
  }

  private static boolean isRefusal(Throwable failure) {
    int code = Failures.code(failure);
    return code == HttpURLConnection.HTTP_UNAUTHORIZED
        || code == HttpURLConnection.HTTP_FORBIDDEN
        || code == HttpURLConnection.HTTP_NOT_FOUND;
  }

  private static StartupException explain(String subject, Throwable failure) {
    return Failures.code(failure) == HttpURLConnection.HTTP_NOT_FOUND
        ? new StartupException("the cluster does not serve " + subject + ": install its CRD")
        : new StartupException("cannot list and watch " + subject, failure);
  }
}
