/** What the extender has granted to the containers on a node. */
@NullMarked
package io.merapi.gpu.grant;

import org.jspecify.annotations.NullMarked;
