/** Moves a few running pods, so that a gang can start or a node or rack comes free. */
@NullMarked
package io.merapi.engine.defragmentation;

import org.jspecify.annotations.NullMarked;
