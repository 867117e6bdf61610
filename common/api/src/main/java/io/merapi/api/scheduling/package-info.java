/** The kinds of {@code scheduling.volcano.sh}: PodGroup and Queue. */
@NullMarked
package io.merapi.api.scheduling;

import org.jspecify.annotations.NullMarked;
