package io.merapi.server;

import io.merapi.api.Quantities;
import io.merapi.controllers.queue.QueueController;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Resources;
import java.util.Map;
import java.util.TreeMap;

/** Puts the engine's report on a queue into the form of its status. */
final class QueueReports {
  private QueueReports() {}

  /** As in Volcano, cpu and memory are always listed, and the rest only while some is held. */
  static QueueController.Report toStatus(Decision.QueueReport report) {
    Map<String, String> allocated = new TreeMap<>(Map.of(Resources.CPU, "0", "memory", "0"));
    report
        .allocated()
        .amounts()
        .forEach((resource, amount) -> {
          if (amount != 0) {
            allocated.put(resource, Quantities.format(resource, amount));
          }
        });
    return new QueueController.Report(allocated, report.faults());
  }
}
