/** Turns Kubernetes objects into engine events. Selectors are evaluated here. */
@NullMarked
package io.merapi.translate;

import org.jspecify.annotations.NullMarked;
