/** Shows the answers of the extender's read API as text. */
@NullMarked
package io.merapi.cli.insight;

import org.jspecify.annotations.NullMarked;
