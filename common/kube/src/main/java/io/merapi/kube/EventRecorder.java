package io.merapi.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the events that {@code kubectl describe} shows. Callers never wait and never see a
 * failure: an event that cannot be written is logged and dropped.
 */
public final class EventRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);
  private static final int BACKLOG = 10_000;
  private static final int MAX_MESSAGE_LENGTH = 1024;
  private static final int MAX_NAME_PREFIX_LENGTH = 200;

  private final Consumer<Event> sink;
  private final String component;
  private final BlockingQueue<Event> backlog = new ArrayBlockingQueue<>(BACKLOG);
  private final Map<Gist, Integer> counts = new ConcurrentHashMap<>();
  private final AtomicLong dropped = new AtomicLong();
  // Event names end in a rising number, which keeps those of one second in order.
  private final AtomicLong serial =
      new AtomicLong(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
  // One writer, so that events never crowd out the writes that matter.
  private final Thread writer;

  /** Equal for events that say the same of the same object. */
  private record Gist(ObjectReference object, String type, String reason, String message) {
    static Gist of(Event event) {
      return new Gist(
          event.getInvolvedObject(), event.getType(), event.getReason(), event.getMessage());
    }
  }

  public EventRecorder(KubernetesClient client, String component) {
    this(event -> Requests.create(client, event), component);
  }

  public EventRecorder(KubernetesClient client, String component, WriteOrder order) {
    this(
        event -> {
          order.awaitTurnOfEvents();
          Requests.create(client, event);
        },
        component);
  }

  public EventRecorder(Consumer<Event> sink, String component) {
    this.sink = sink;
    this.component = component;
    writer = Thread.ofVirtual().name("events").start(this::write);
  }

  public void normal(HasMetadata object, String reason, String message) {
    enqueue(event(object, "Normal", reason, message));
  }

  public void warning(HasMetadata object, String reason, String message) {
    enqueue(event(object, "Warning", reason, message));
  }

  @Override
  public void close() {
    writer.interrupt();
  }

  /** One that repeats an event that is still waiting only raises its count. */
  private void enqueue(Event event) {
    Gist gist = Gist.of(event);
    if (counts.merge(gist, 1, Integer::sum) == 1 && !backlog.offer(event)) {
      counts.remove(gist);
      dropped.incrementAndGet();
    }
  }

  private Event event(HasMetadata object, String type, String reason, String message) {
    ObjectMeta metadata = object.getMetadata();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(requireNonNullElse(metadata.getNamespace(), "default"))
        .withName(
            cut(metadata.getName(), MAX_NAME_PREFIX_LENGTH, "x")
                + "."
                + Long.toHexString(serial.incrementAndGet()))
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion(object.getApiVersion())
        .withKind(object.getKind())
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .withUid(metadata.getUid())
        .endInvolvedObject()
        .withType(type)
        .withReason(reason)
        .withMessage(cut(message, MAX_MESSAGE_LENGTH, "..."))
        .withNewSource(component, null)
        .withFirstTimestamp(now)
        .withLastTimestamp(now)
        .build();
  }

  private static String cut(String text, int length, String ending) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length - ending.length())) + ending;
  }

  private void write() {
    try {
      while (true) {
        Event event = backlog.take();
        event.setCount(counts.remove(Gist.of(event)));
        try {
          sink.accept(event);
        } catch (RuntimeException failure) {
          // Deleting a namespace would otherwise fill the log, with a line for each waiting pod.
          if (!Failures.isNamespaceTerminating(failure)) {
            LOG.warn("Cannot write event {}: {}", Watch.key(event), Failures.describe(failure));
          }
        }
        if (backlog.isEmpty() && dropped.get() > 0) {
          LOG.warn("Dropped {} events that came too fast to write", dropped.getAndSet(0));
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }
}
