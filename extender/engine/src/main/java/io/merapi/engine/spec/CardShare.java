package io.merapi.engine.spec;

/**
 * What one container holds of one card.
 *
 * @param card its UUID
 * @param cores in percent; 0 means unthrottled
 */
public record CardShare(String card, long memory, int cores) {}
