/** The program that finds the network and publishes it as HyperNodes. */
@NullMarked
package io.merapi.discovery;

import org.jspecify.annotations.NullMarked;
