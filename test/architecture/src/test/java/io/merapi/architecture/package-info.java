/** Holds the modules to the layout that docs/architecture.md describes. */
@NullMarked
package io.merapi.architecture;

import org.jspecify.annotations.NullMarked;
