/** The ledger of which pod holds what on which node, and the rules of what fits. */
@NullMarked
package io.merapi.engine.cluster;

import org.jspecify.annotations.NullMarked;
