/** Generated from {@code plugin_registration.proto}. */
@NullMarked
package io.merapi.kubelet.wire.registry;

import org.jspecify.annotations.NullMarked;
