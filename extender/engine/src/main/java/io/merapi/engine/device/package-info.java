/** Shared GPUs: what each card carries, and which cards a pod gets. */
@NullMarked
package io.merapi.engine.device;

import org.jspecify.annotations.NullMarked;
