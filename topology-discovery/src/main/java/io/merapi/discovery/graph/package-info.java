/** What a source knows of the network, in the one form that all sources share. */
@NullMarked
package io.merapi.discovery.graph;

import org.jspecify.annotations.NullMarked;
