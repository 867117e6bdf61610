/** The tree of network domains that HyperNodes describe. */
@NullMarked
package io.merapi.engine.topology;

import org.jspecify.annotations.NullMarked;
