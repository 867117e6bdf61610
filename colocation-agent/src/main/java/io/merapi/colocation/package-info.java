/**
 * The daemon that lends a node's spare capacity to batch pods, and keeps them from hurting
 * services.
 */
@NullMarked
package io.merapi.colocation;

import org.jspecify.annotations.NullMarked;
