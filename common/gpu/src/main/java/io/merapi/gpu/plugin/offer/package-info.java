/** What the node offers: finding out, and telling the cluster and the kubelet. */
@NullMarked
package io.merapi.gpu.plugin.offer;

import org.jspecify.annotations.NullMarked;
