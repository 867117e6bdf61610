/** Evaluates the CEL selectors of DeviceClasses and ResourceClaims, as Kubernetes does. */
@NullMarked
package io.merapi.translate.selector;

import org.jspecify.annotations.NullMarked;
