/** The daemon that cuts a MIG instance for each grant, and destroys it afterwards. */
@NullMarked
package io.merapi.mig;

import org.jspecify.annotations.NullMarked;
