/** Shares of GPUs: what a container asks for, what a node offers, and what was granted. */
@NullMarked
package io.merapi.api.vgpu;

import org.jspecify.annotations.NullMarked;
