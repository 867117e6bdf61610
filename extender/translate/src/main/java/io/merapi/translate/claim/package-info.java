/** Reads the objects of Dynamic Resource Allocation: devices, their classes, and claims to them. */
@NullMarked
package io.merapi.translate.claim;

import org.jspecify.annotations.NullMarked;
