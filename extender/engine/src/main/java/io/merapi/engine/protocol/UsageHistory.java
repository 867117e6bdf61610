package io.merapi.engine.protocol;

import io.merapi.engine.spec.Resources;
import java.util.Map;

/**
 * The decayed usage of queues and namespaces. Together with what each then held, it gives their
 * usage at any later moment, so it needs to be stored only when holdings change.
 *
 * @param at in milliseconds
 */
public record UsageHistory(long at, Map<String, Entry> queues, Map<String, Entry> namespaces) {
  /**
   * One tenant's.
   *
   * @param average what it has held, averaged with weights that halve with each half-life
   */
  public record Entry(Map<String, Double> average, Resources held) {}
}
