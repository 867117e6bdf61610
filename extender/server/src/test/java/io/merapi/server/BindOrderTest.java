package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.merapi.engine.protocol.Decision.Likeness;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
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
    order.submit(List.of(write("first"), slowWrite), null);
    order.submit(List.of(write("later")), null);
    order.submit(List.of(write("later"), write("later")), null);
    await().until(() -> written.contains("first"));

    answer();
    await().until(() -> written.size() == 5);
    assertThat(written).containsExactly("first", "slow", "later", "later", "later");
  }

  @Test
  void aGangWhoseWriteHangsDoesNotStopTheNext() {
    BindOrder order = new BindOrder(Duration.ZERO);
    order.submit(Collections.nCopies(40, slowWrite), null);
    order.submit(List.of(write("second"), write("second")), null);
    await().untilAsserted(() -> assertThat(written).containsExactly("second", "second"));
  }

  @Test
  void likeGangsGoTogetherUpToABoundAndAnUnlikeOneWaitsForAll() {
    BindOrder order = new BindOrder(Duration.ofHours(1));
    Likeness like = new Likeness("default", ShapeSpec.of(Resources.NONE));
    order.submit(List.of(slowWrite, slowWrite), like);
    order.submit(Collections.nCopies(62, write("beside")), like);
    order.submit(Collections.nCopies(2, write("beyond")), like);
    order.submit(Collections.nCopies(2, write("unlike")), new Likeness("other", like.shape()));

    await().until(() -> written.size() >= 62);
    answer();
    await().until(() -> written.size() == 68);

    assertThat(written.subList(62, 68))
        .containsExactly("slow", "slow", "beyond", "beyond", "unlike", "unlike");
  }

  private Runnable write(String name) {
    return () -> written.add(name);
  }
}
