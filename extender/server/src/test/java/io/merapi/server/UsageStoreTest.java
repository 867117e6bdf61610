package io.merapi.server;

import static io.merapi.server.UsageFormatTest.HISTORY;
import static io.merapi.server.UsageFormatTest.VERSION_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.kube.StartupException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UsageStoreTest {
  private static final Instant NOW = Instant.parse("2026-02-01T00:00:00Z");
  private static final String NEWER = "{\"version\": 2}";

  private final FakeShelf shelf = new FakeShelf();
  private final UsageStore store = new UsageStore(shelf, () -> NOW);

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void whatWasStoredIsRestored() {
    shelf.text = VERSION_1;

    assertThat(store.restore()).contains(new Event.RestoreUsage(HISTORY));
    assertThat(shelf.warnings).isEmpty();
  }

  @Test
  void usageFromTheFutureCountsFromNow() {
    shelf.text = VERSION_1.replace("2026", "2036");

    assertThat(store.restore())
        .contains(
            new Event.RestoreUsage(
                new UsageHistory(NOW.toEpochMilli(), HISTORY.queues(), HISTORY.namespaces())));
  }

  @Test
  void aFailedWriteIsTriedAgain() {
    assertThat(store.restore()).isEmpty();
    shelf.failingWrites.set(2);

    store.store(HISTORY);

    await().until(() -> VERSION_1.equals(shelf.text));
  }

  @Test
  void aShelfThatCannotBeReadStopsTheStart() {
    shelf.failingReads.set(1);

    assertThatThrownBy(store::restore)
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("cannot read past usage", "no answer");
  }

  @Test
  void damagedUsageIsReportedAndReplaced() {
    shelf.text = VERSION_1.replace("6.25", "null");

    assertThat(store.restore()).isEmpty();
    store.store(HISTORY);

    await().until(() -> VERSION_1.equals(shelf.text));
    assertThat(shelf.warnings).singleElement().asString().contains("DamagedUsage", "queues.vision");
  }

  @Test
  void aNewerFormatIsNotRestored() {
    shelf.text = NEWER;

    assertThat(store.restore()).isEmpty();
    assertThat(shelf.warnings).singleElement().asString().contains("NewerUsage", "version 2");
  }

  @Test
  void aNewerFormatIsNotOverwrittenAndStoringResumesOnceItHasGone() {
    assertThat(store.restore()).isEmpty();
    shelf.text = NEWER;

    store.store(HISTORY);
    await().until(() -> !shelf.warnings.isEmpty());
    assertThat(shelf.text).isEqualTo(NEWER);

    shelf.text = null;
    store.store(HISTORY);
    await().until(() -> VERSION_1.equals(shelf.text));
  }

  @Test
  void moreThanAConfigMapHoldsIsCutWithAWarning() {
    assertThat(store.restore()).isEmpty();
    Map<String, UsageHistory.Entry> namespaces =
        IntStream.range(0, 30_000)
            .boxed()
            .collect(Collectors.toMap(n -> "namespace-" + n, n -> UsageFormatTest.using("cpu", n)));

    store.store(new UsageHistory(0, Map.of(), namespaces));

    await().until(() -> !shelf.warnings.isEmpty());
    assertThat(shelf.warnings).singleElement().asString().contains("UsageTooLarge");
    assertThat(shelf.text).hasSizeBetween(900_000, 1 << 20).contains("namespace-29999");
  }

  private static final class FakeShelf implements Shelf {
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final AtomicInteger failingReads = new AtomicInteger();
    final AtomicInteger failingWrites = new AtomicInteger();
    volatile @Nullable String text;

    @Override
    public Optional<String> read() {
      failIfDue(failingReads);
      return Optional.ofNullable(text);
    }

    @Override
    public void write(String next) {
      failIfDue(failingWrites);
      text = next;
    }

    @Override
    public void warn(String reason, String message) {
      warnings.add(reason + ": " + message);
    }

    private static void failIfDue(AtomicInteger failures) {
      if (failures.getAndDecrement() > 0) {
        throw new KubernetesClientException("no answer");
      }
    }
  }
}
