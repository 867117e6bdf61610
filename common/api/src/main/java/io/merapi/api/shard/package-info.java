/** The kind of {@code shard.volcano.sh}: NodeShard. */
@NullMarked
package io.merapi.api.shard;

import org.jspecify.annotations.NullMarked;
