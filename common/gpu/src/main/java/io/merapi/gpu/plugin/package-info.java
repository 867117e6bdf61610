/** What the two device plugins share, as both serve the {@code vgpu-*} resources. */
@NullMarked
package io.merapi.gpu.plugin;

import org.jspecify.annotations.NullMarked;
