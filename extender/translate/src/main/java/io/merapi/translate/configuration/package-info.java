/** Reads Volcano's scheduler configuration. */
@NullMarked
package io.merapi.translate.configuration;

import org.jspecify.annotations.NullMarked;
