/** What Prometheus is told of queues, gangs, free room and cards. */
@NullMarked
package io.merapi.server.metrics;

import org.jspecify.annotations.NullMarked;
