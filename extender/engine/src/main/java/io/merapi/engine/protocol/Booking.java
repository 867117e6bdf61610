package io.merapi.engine.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The room that is reserved for a waiting gang.
 *
 * @param nodes in the order of their names
 * @param estimatedStart in milliseconds, or null if a pod in its way has no estimate or is overdue
 */
public record Booking(List<String> nodes, @Nullable Long estimatedStart) {}
