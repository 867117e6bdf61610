/** Takes each plan through kube-scheduler, and binds its pods all together or not at all. */
@NullMarked
package io.merapi.engine.barrier;

import org.jspecify.annotations.NullMarked;
