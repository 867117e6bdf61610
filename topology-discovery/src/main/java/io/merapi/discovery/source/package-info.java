/** Asks UFM, programs and files about the network. */
@NullMarked
package io.merapi.discovery.source;

import org.jspecify.annotations.NullMarked;
