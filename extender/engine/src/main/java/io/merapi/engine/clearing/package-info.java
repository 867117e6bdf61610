/** The search that eviction and reservation share: which pods must go for a gang to fit. */
@NullMarked
package io.merapi.engine.clearing;

import org.jspecify.annotations.NullMarked;
