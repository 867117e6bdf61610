package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Passes on each object's notices once, and again only after they have changed. */
final class Notices {
  private final Consumer<Notice> sink;
  private final Map<String, List<String>> given = new HashMap<>();

  Notices(Consumer<Notice> sink) {
    this.sink = sink;
  }

  void update(HasMetadata object, List<String> ignored) {
    String uid = object.getMetadata().getUid();
    List<String> before = ignored.isEmpty() ? given.remove(uid) : given.put(uid, ignored);
    if (!ignored.isEmpty() && !ignored.equals(before)) {
      sink.accept(new Notice(object, "FieldIgnored", String.join("; ", ignored)));
    }
  }

  void forget(HasMetadata object) {
    given.remove(object.getMetadata().getUid());
  }
}
