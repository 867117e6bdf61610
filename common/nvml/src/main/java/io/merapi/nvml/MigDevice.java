package io.merapi.nvml;

/**
 * A compute instance, as CUDA sees it. The driver derives the UUID from the card and the place, and
 * gives ids again once they are free, so none of them tells an instance from its successor.
 */
public record MigDevice(String uuid, int gpuInstanceId, int computeInstanceId) {}
