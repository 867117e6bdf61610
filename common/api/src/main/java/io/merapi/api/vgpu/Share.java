package io.merapi.api.vgpu;

import org.jspecify.annotations.Nullable;

/**
 * What one container was granted of one card.
 *
 * @param card its UUID
 * @param memory in the unit of {@code vgpu-memory}
 * @param cores in percent; 0 means unthrottled
 * @param cut its MIG instance, or null. A share without one takes all of a card in MIG mode
 */
public record Share(String card, int memory, int cores, @Nullable Cut cut) {
  public Share(String card, int memory, int cores) {
    this(card, memory, cores, null);
  }
}
