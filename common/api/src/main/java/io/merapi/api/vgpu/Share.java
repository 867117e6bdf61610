package io.merapi.api.vgpu;

/**
 * What one container was granted of one card.
 *
 * @param card its UUID
 * @param memory in the unit of {@code vgpu-memory}
 * @param cores in percent; 0 means unthrottled
 */
public record Share(String card, int memory, int cores) {}
