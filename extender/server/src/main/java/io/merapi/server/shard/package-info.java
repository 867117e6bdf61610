/** Divides the nodes into NodeShards, and keeps the engine to those that are ours. */
@NullMarked
package io.merapi.server.shard;

import org.jspecify.annotations.NullMarked;
