/** Where data lies, and which workload needs it. */
@NullMarked
package io.merapi.api.data;

import org.jspecify.annotations.NullMarked;
