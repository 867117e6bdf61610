/** Generated from {@code container_runtime.proto}. */
@NullMarked
package io.merapi.kubelet.wire.runtime;

import org.jspecify.annotations.NullMarked;
