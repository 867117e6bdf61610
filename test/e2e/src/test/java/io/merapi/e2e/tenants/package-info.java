/** What tenants may do, and what they are refused. */
@NullMarked
package io.merapi.e2e.tenants;

import org.jspecify.annotations.NullMarked;
