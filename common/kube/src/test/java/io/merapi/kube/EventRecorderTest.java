package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EventRecorderTest {
  private final Pod pod =
      new PodBuilder()
          .withNewMetadata()
          .withNamespace("team")
          .withName("w".repeat(253))
          .withUid("uid")
          .endMetadata()
          .build();

  @Test
  void repeatsOfAnEventThatWaitsAreCounted() throws Exception {
    BlockingQueue<Event> written = new LinkedBlockingQueue<>();
    Semaphore server = new Semaphore(0);
    Consumer<Event> sink =
        event -> {
          server.acquireUninterruptibly();
          written.add(event);
        };
    try (EventRecorder events = new EventRecorder(sink, "test")) {
      List.of("slow", "again", "other", "again").forEach(text -> events.normal(pod, "Any", text));
      server.release(3);

      assertThat(List.of(written.take(), written.take(), written.take()))
          .map(event -> event.getMessage() + " " + event.getCount())
          .containsExactly("slow 1", "again 2", "other 1");
    }
  }

  @Test
  void longNameAndMessageAreCutAndAFailureStopsNothing() throws Exception {
    CompletableFuture<Event> written = new CompletableFuture<>();
    Consumer<Event> sink =
        event -> {
          if (event.getType().equals("Normal")) {
            throw new KubernetesClientException("refused");
          }
          written.complete(event);
        };
    try (EventRecorder events = new EventRecorder(sink, "test")) {
      events.normal(pod, "First", "lost");
      events.warning(pod, "Second", "x".repeat(5000));
      Event event = written.get(10, TimeUnit.SECONDS);
      assertThat(event.getMessage()).hasSize(1024).endsWith("...");
      assertThat(event.getMetadata().getName()).hasSizeLessThan(253);
      assertThat(event.getInvolvedObject().getUid()).isEqualTo("uid");
    }
  }
}
