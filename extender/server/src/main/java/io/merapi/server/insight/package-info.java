/** The read API and the dashboard, which show each caller what its credentials allow. */
@NullMarked
package io.merapi.server.insight;

import org.jspecify.annotations.NullMarked;
