/** Limits and counts what a pod sends, from within its own network namespace. */
@NullMarked
package io.merapi.colocation.network;

import org.jspecify.annotations.NullMarked;
