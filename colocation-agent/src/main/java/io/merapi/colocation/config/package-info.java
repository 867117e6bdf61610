/** Volcano's agent configuration, and what it comes to on one node. */
@NullMarked
package io.merapi.colocation.config;

import org.jspecify.annotations.NullMarked;
