/** Generated from {@code pod_resources.proto}. */
@NullMarked
package io.merapi.kubelet.wire.resources;

import org.jspecify.annotations.NullMarked;
