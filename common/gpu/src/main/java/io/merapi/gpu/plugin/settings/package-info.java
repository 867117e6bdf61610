/** Volcano's device and node ConfigMaps. */
@NullMarked
package io.merapi.gpu.plugin.settings;

import org.jspecify.annotations.NullMarked;
