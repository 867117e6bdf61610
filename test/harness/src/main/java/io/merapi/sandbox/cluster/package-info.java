/** Simulated racks of GPU nodes, and a view of the gangs on them. */
@NullMarked
package io.merapi.sandbox.cluster;

import org.jspecify.annotations.NullMarked;
