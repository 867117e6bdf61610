package io.merapi.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchTest {
  private final Watch<Pod> watch = new Watch<>(_ -> {});
  private final List<String> heard = new ArrayList<>();

  private static Pod pod(String uid) {
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace("team")
        .withName("worker")
        .withUid(uid)
        .endMetadata()
        .build();
  }

  private void hear(Pod before, Pod after) {
    heard.add(
        (before == null ? "" : before.getMetadata().getUid())
            + ">"
            + (after == null ? "" : after.getMetadata().getUid()));
  }

  @Test
  void replacedObjectIsADeletionAndAnAddition() {
    watch.listen(this::hear);
    watch.put(pod("a"));
    watch.put(pod("a"));
    watch.put(pod("b"));
    watch.remove("team/worker");
    assertThat(heard).containsExactly(">a", "a>a", "a>", ">b", "b>");
    assertThat(watch.list()).isEmpty();
  }

  @Test
  void lateListenerHearsOfKnownObjects() {
    watch.put(pod("a"));
    watch.listen(this::hear);
    assertThat(heard).containsExactly(">a");
  }

  @Test
  void listenerThatThrowsStopsNoOther() {
    watch.listen((_, _) -> {
      throw new IllegalStateException("broken");
    });
    watch.listen(this::hear);
    watch.put(pod("a"));
    assertThat(heard).containsExactly(">a");
  }
}
