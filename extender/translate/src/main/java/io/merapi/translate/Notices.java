package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Passes on each object's notices once, and again only after they have changed. */
final class Notices {
  private record Said(Object audience, List<String> ignored) {}

  private final Consumer<Notice> sink;
  private final Map<String, Said> byUid = new HashMap<>();
  private final Map<Said, Integer> objectCounts = new HashMap<>();

  Notices(Consumer<Notice> sink) {
    this.sink = sink;
  }

  void update(HasMetadata object, List<String> ignored) {
    update(object, object.getMetadata().getUid(), ignored);
  }

  /** Of the objects with an equal audience, only the first to earn these words is given them. */
  void update(HasMetadata object, Object audience, List<String> ignored) {
    String uid = object.getMetadata().getUid();
    Said said = new Said(audience, ignored);
    if (said.equals(byUid.get(uid))) {
      return;
    }
    forget(object);
    if (!ignored.isEmpty()) {
      byUid.put(uid, said);
      if (objectCounts.merge(said, 1, Integer::sum) == 1) {
        sink.accept(new Notice(object, "FieldIgnored", String.join("; ", ignored)));
      }
    }
  }

  void forget(HasMetadata object) {
    Said said = byUid.remove(object.getMetadata().getUid());
    if (said != null) {
      objectCounts.computeIfPresent(said, (_, count) -> count == 1 ? null : count - 1);
    }
  }
}
