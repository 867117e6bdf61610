package io.merapi.controllers.admission;

import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueSpec;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The three resource lists of a queue. */
enum QueueAmount {
  CAPABILITY("spec.capability"),
  DESERVED("spec.deserved"),
  GUARANTEE("spec.guarantee.resource");

  private final String path;

  QueueAmount(String path) {
    this.path = path;
  }

  String path() {
    return path;
  }

  String path(String resource) {
    return path + "." + resource;
  }

  /** Without the values that cannot be read, which become faults. */
  Map<String, Long> of(Queue queue, Findings findings) {
    Map<String, Long> amounts = new TreeMap<>();
    written(queue)
        .forEach((resource, text) ->
            ResourceRules.amount(path(resource), resource, String.valueOf(text), findings)
                .ifPresent(amount -> amounts.put(resource, amount)));
    return amounts;
  }

  Map<String, Long> of(Queue queue) {
    return of(queue, new Findings());
  }

  long of(Queue queue, String resource) {
    return of(queue).getOrDefault(resource, 0L);
  }

  /** As in {@code deserved[cpu]=2}. */
  String show(String resource, long amount) {
    return "%s[%s]=%s".formatted(this, resource, Quantities.format(resource, amount));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private Map<String, String> written(Queue queue) {
    QueueSpec spec = queue.getSpec();
    return switch (this) {
      case CAPABILITY -> spec.capability();
      case DESERVED -> spec.deserved();
      case GUARANTEE -> spec.guarantee() == null ? Map.of() : spec.guarantee().resource();
    };
  }
}
