package io.merapi.vgpu.container;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One answer to the kubelet's Allocate.
 *
 * @param name of its CDI device, and never used again
 * @param holder null until it is known, and then never changed
 */
record Allocation(String name, Set<String> devices, @Nullable Holder holder) {}
