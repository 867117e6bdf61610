/** Two replicas, and what may befall them. */
@NullMarked
package io.merapi.e2e.standby;

import org.jspecify.annotations.NullMarked;
