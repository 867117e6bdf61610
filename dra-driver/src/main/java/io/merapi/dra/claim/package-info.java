/** From an allocated claim to the devices in its containers. */
@NullMarked
package io.merapi.dra.claim;

import org.jspecify.annotations.NullMarked;
