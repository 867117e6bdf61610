package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BindOrderTest {
  private final List<String> written = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> slowAnswer = new CompletableFuture<>();
  private final Runnable slowWrite = () -> written.add(slowAnswer.join());

  @AfterEach
  void answer() {
    slowAnswer.complete("slow");
  }

  @Test
  void nothingIsWrittenUntilTheGangBeforeItIs() {
    BindOrder order = new BindOrder(Duration.ofHours(1));
    order.submit(List.of(write("first"), slowWrite));
    order.submit(List.of(write("later")));
    order.submit(List.of(write("later"), write("later")));
    await().until(() -> written.contains("first"));

    answer();
    await().until(() -> written.size() == 5);
    assertThat(written).containsExactly("first", "slow", "later", "later", "later");
  }

  @Test
  void aGangWhoseWriteHangsDoesNotStopTheNext() {
    BindOrder order = new BindOrder(Duration.ZERO);
    order.submit(Collections.nCopies(40, slowWrite));
    order.submit(List.of(write("second"), write("second")));
    await().untilAsserted(() -> assertThat(written).containsExactly("second", "second"));
  }

  private Runnable write(String name) {
    return () -> written.add(name);
  }
}
