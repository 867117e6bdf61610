/** Keeps workloads with their data. */
@NullMarked
package io.merapi.hub.data;

import org.jspecify.annotations.NullMarked;
