package io.merapi.controllers.admission;

/**
 * The rules for queues that an operator may set.
 *
 * @param maxDepth a child of root has depth 1
 * @param protectsRoot whether root's amounts are fixed
 * @param keepsBusyQueues whether a queue with pods may not be deleted
 */
public record QueueSafeguards(int maxDepth, boolean protectsRoot, boolean keepsBusyQueues) {}
