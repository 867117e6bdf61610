package io.merapi.kube;

import static io.merapi.kube.Requests.encoded;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListMeta;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.ObjectReader;

/**
 * Keeps one {@link Watch} up to date. Each object is parsed once, straight from the connection, on
 * the thread that tells the listeners. fabric8's informers parse it twice, pass it between three
 * threads, and hold a whole list untrimmed.
 */
final class Feed<T extends HasMetadata> {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

  // Paging also makes the list a consistent read. Unpaged, any stale replica may answer it.
  private static final int PAGE_SIZE = 2000;
  private static final int SHORTEST_WATCH_SECONDS = 60;
  private static final int LONGEST_WATCH_SECONDS = 80;

  /** One that ends sooner, having brought nothing, has failed. */
  private static final Duration WORTHY_WATCH = Duration.ofSeconds(1);

  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  // Kept short, so that after an outage no watch lags far behind the others.
  private static final int DOUBLINGS = 5;

  private final KubernetesClient client;
  private final String subject;
  private final String address;
  private final Watch<T> watch;
  private final ObjectReader reader;
  private final Thread thread;
  private final CompletableFuture<Boolean> full = new CompletableFuture<>();
  private volatile boolean isClosed;
  private volatile boolean mustReread;
  private String version = "";
  private int failures;

  /** Takes the selectors as a query, such as {@code fieldSelector=}. */
  Feed(
      KubernetesClient client,
      String subject,
      Class<T> type,
      @Nullable String namespace,
      String selectors,
      Watch<T> watch) {
    this.client = client;
    this.subject = subject;
    this.watch = watch;
    address = Requests.pathOf(type, namespace) + "?" + selectors;
    reader = Serialization.reader().forType(type);
    // A virtual thread that always has more to read would keep its carrier from all others.
    thread =
        Thread.ofPlatform()
            .name("watch-" + HasMetadata.getPlural(type))
            .daemon()
            .unstarted(this::run);
  }

  Watch<T> watch() {
    return watch;
  }

  /** Completes once the listeners have heard of every existing object, or if that is refused. */
  synchronized CompletableFuture<Boolean> start() {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    return full;
  }

  /** Has the listeners hear of every object again, as the server has it. */
  synchronized void reread() {
    if (thread.isAlive()) {
      mustReread = true;
      thread.interrupt();
    }
  }

  void close() {
    isClosed = true;
    thread.interrupt();
  }

  private void run() {
    boolean tellsAll = false;
    while (!isClosed && !client.getHttpClient().isClosed()) {
      try {
        if (mustReread) {
          mustReread = false;
          tellsAll = true;
          version = "";
        }
        if (version.isEmpty()) {
          version = list(tellsAll);
          tellsAll = false;
        }
        follow();
      } catch (IOException | InterruptedException | RuntimeException | Error failure) {
        if (!full.isDone() && isRefusal(failure)) {
          full.completeExceptionally(explain(failure));
          return;
        }
        note(failure);
        pause();
      }
    }
    full.completeExceptionally(new IllegalStateException("the watch of " + subject + " is closed"));
  }

  private String list(boolean tellsAll) throws IOException, InterruptedException {
    Set<String> listed = new HashSet<>();
    ListMeta page = new ListMeta();
    do {
      String token = Objects.requireNonNullElse(page.getContinue(), "");
      page = readPage("&limit=" + PAGE_SIZE + "&continue=" + encoded(token), listed, tellsAll);
    } while (page.getContinue() != null && !page.getContinue().isEmpty());
    watch.retain(listed);
    return page.getResourceVersion();
  }

  private ListMeta readPage(String query, Set<String> listed, boolean tellsAll)
      throws IOException, InterruptedException {
    ListMeta page = null;
    try (Download body = Download.of(client, address + query);
        JsonParser parser = reader.createParser(body)) {
      parser.nextToken();
      for (String field = parser.nextName(); field != null; field = parser.nextName()) {
        JsonToken value = parser.nextToken();
        if (field.equals("metadata")) {
          page = reader.forType(ListMeta.class).readValue(parser);
        } else if (field.equals("items") && value == JsonToken.START_ARRAY) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            T object = reader.readValue(parser);
            listed.add(Watch.key(object));
            if (tellsAll || !watch.has(object)) {
              watch.put(object);
            }
          }
        } else {
          parser.skipChildren();
        }
      }
    }
    if (page == null || page.getResourceVersion() == null) {
      throw new IOException("the answer is no list");
    }
    return page;
  }

  /** Returns when the server ends the watch. Those of many nodes should not all end together. */
  private void follow() throws IOException, InterruptedException {
    int seconds =
        ThreadLocalRandom.current().nextInt(SHORTEST_WATCH_SECONDS, LONGEST_WATCH_SECONDS);
    String query =
        "&watch=true&allowWatchBookmarks=true&timeoutSeconds=%s&resourceVersion=%s"
            .formatted(seconds, encoded(version));
    try (Download body = Download.of(client, address + query)) {
      full.complete(true);
      long start = System.nanoTime();
      String before = version;
      try (JsonParser parser = reader.createParser(body)) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          readEvent(parser);
          failures = 0;
        }
      }
      if (version.equals(before) && System.nanoTime() - start < WORTHY_WATCH.toNanos()) {
        throw new IOException("the server ended it at once");
      }
      failures = 0;
    }
  }

  /** The API server gives the type first. */
  private void readEvent(JsonParser parser) {
    String type = "";
    for (String field = parser.nextName(); field != null; field = parser.nextName()) {
      parser.nextToken();
      if (field.equals("type")) {
        type = parser.getString();
      } else if (!field.equals("object")) {
        parser.skipChildren();
      } else if (type.equals("ERROR")) {
        version = "";
        throw new KubernetesClientException(reader.forType(Status.class).<Status>readValue(parser));
      } else {
        T object = reader.readValue(parser);
        switch (type) {
          case "ADDED", "MODIFIED" -> watch.put(object);
          case "DELETED" -> watch.remove(Watch.key(object));
          case "BOOKMARK" -> {}
          default -> throw new IllegalStateException("an event has the type \"" + type + "\"");
        }
        version = object.getMetadata().getResourceVersion();
      }
    }
  }

  private void note(Throwable failure) {
    int code = Failures.code(failure);
    boolean isOfTheConnection =
        code != 0
            || Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause ->
                    cause instanceof IOException
                        || cause instanceof InterruptedException
                        || cause instanceof UnexpectedEndOfInputException);
    // An event that cannot be read would come again for ever, where its object may be mended by
    // now.
    if (code == HttpURLConnection.HTTP_GONE || !isOfTheConnection) {
      version = "";
    }
    // A single failure is routine, and an outage is worth a line now and then.
    if (++failures > 1 && Integer.bitCount(failures) == 1 && !isClosed) {
      LOG.warn("The watch of {} will be retried: {}", subject, Failures.describe(failure));
    }
  }

  private void pause() {
    try {
      if (!isClosed && !mustReread) {
        Thread.sleep(FIRST_PAUSE.multipliedBy(1L << Math.min(failures, DOUBLINGS)));
      }
    } catch (InterruptedException _) {
      // The loop sees why.
    }
  }

  private StartupException explain(Throwable failure) {
    return Failures.code(failure) == HttpURLConnection.HTTP_NOT_FOUND
        ? new StartupException("the cluster does not serve " + subject + ": install its CRD")
        : new StartupException("cannot list and watch " + subject, failure);
  }

  private static boolean isRefusal(Throwable failure) {
    int code = Failures.code(failure);
    return code == HttpURLConnection.HTTP_UNAUTHORIZED
        || code == HttpURLConnection.HTTP_FORBIDDEN
        || code == HttpURLConnection.HTTP_NOT_FOUND;
  }
}
