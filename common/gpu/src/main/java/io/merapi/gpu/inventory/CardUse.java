package io.merapi.gpu.inventory;

import java.util.List;

/**
 * What runs on a card now.
 *
 * @param memoryBytes without the part that the driver keeps, where it tells them apart
 * @param busyPercent the part of the time in which a kernel ran; 0 if the card does not say
 * @param processes compute and graphics alike, each once
 */
public record CardUse(String uuid, long memoryBytes, int busyPercent, List<ProcessUse> processes) {}
