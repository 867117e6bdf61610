package io.merapi.engine.spec;

/**
 * How busy a node has been over the {@linkplain LoadPolicy#window window}, from 0 to 1.
 *
 * @param at when that window ended
 */
public record MeasuredLoad(double cpu, double memory, long at) {}
