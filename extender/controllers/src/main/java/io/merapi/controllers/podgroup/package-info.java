/** Gives a PodGroup to the pods that name none. */
@NullMarked
package io.merapi.controllers.podgroup;

import org.jspecify.annotations.NullMarked;
