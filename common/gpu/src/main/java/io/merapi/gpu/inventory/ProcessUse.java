package io.merapi.gpu.inventory;

/**
 * What one process takes of one card. An amount that the driver does not give is 0.
 *
 * @param pid as the host numbers it, provided that this process is in the host's PID namespace
 */
public record ProcessUse(int pid, long memoryBytes, int busyPercent) {}
