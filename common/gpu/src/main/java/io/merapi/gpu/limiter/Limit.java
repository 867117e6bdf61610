package io.merapi.gpu.limiter;

/**
 * What a container may use of one card.
 *
 * @param cores in percent; 0 means unthrottled
 */
public record Limit(String card, long memoryBytes, int cores) {}
