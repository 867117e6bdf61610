/** Generated from {@code device_plugin.proto}. */
@NullMarked
package io.merapi.kubelet.wire.plugin;

import org.jspecify.annotations.NullMarked;
