/** Sends workloads to members in their turns, follows them there, and takes them back. */
@NullMarked
package io.merapi.hub.dispatch;

import org.jspecify.annotations.NullMarked;
