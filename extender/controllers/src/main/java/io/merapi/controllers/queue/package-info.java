/** Keeps Queue objects in order. */
@NullMarked
package io.merapi.controllers.queue;

import org.jspecify.annotations.NullMarked;
