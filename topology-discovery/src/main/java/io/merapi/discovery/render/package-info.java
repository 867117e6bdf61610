/** The command that shows the tree of saved files, with no cluster. */
@NullMarked
package io.merapi.discovery.render;

import org.jspecify.annotations.NullMarked;
