package io.merapi.controllers.admission;

import io.fabric8.zjsonpatch.JsonPatch;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Watch;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Asks the webhooks as the API server would. */
final class Requests {
  static final Patience NO_PATIENCE = new Patience(Duration.ZERO);

  private Requests() {}

  static Request create(JsonNode object) {
    return new Request("7", "CREATE", "lab", object, null);
  }

  static Request update(JsonNode before, JsonNode after) {
    return new Request("7", "UPDATE", "lab", after, before);
  }

  static Request delete(JsonNode object) {
    return new Request("7", "DELETE", "lab", null, object);
  }

  static JsonNode mutated(Request request, BiConsumer<Request, Patch> rules) {
    String patch = new Review(request).mutate(rules).getResponse().getPatch();
    return patch == null
        ? request.object()
        : JsonPatch.apply(
            JsonMapper.shared().readTree(Base64.getDecoder().decode(patch)), request.object());
  }

  static QueueTree tree(JsonNode... stored) {
    List<Queue> queues = Stream.of(stored).map(json -> create(json).subject(Queue.class)).toList();
    return new QueueTree(
        name -> queues.stream().filter(queue -> Watch.key(queue).equals(name)).findFirst(),
        () -> queues);
  }
}
