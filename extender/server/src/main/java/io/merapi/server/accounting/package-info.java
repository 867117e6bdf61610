/** Counts GPU-hours by queue, namespace and card model, and keeps them over restarts. */
@NullMarked
package io.merapi.server.accounting;

import org.jspecify.annotations.NullMarked;
