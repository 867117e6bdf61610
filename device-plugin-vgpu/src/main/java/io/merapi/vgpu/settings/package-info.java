/** Volcano's device and node ConfigMaps. */
@NullMarked
package io.merapi.vgpu.settings;

import org.jspecify.annotations.NullMarked;
