/** Turns the graphs of all sources into one tree of domains. */
@NullMarked
package io.merapi.discovery.tree;

import org.jspecify.annotations.NullMarked;
