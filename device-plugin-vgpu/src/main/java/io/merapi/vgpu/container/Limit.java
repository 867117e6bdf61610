package io.merapi.vgpu.container;

/**
 * What a container may use of one card.
 *
 * @param cores in percent; 0 means unthrottled
 */
record Limit(String card, long memoryBytes, int cores) {}
