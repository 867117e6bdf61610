/** From the kubelet's anonymous devices to the right grant in the right container. */
@NullMarked
package io.merapi.gpu.plugin.container;

import org.jspecify.annotations.NullMarked;
