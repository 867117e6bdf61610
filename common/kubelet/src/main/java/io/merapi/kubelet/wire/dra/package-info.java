/** Generated from {@code dra_plugin.proto}. */
@NullMarked
package io.merapi.kubelet.wire.dra;

import org.jspecify.annotations.NullMarked;
