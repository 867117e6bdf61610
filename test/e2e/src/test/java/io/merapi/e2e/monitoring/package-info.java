/** Tests of the dashboards, the alerts and their part of the chart. */
@NullMarked
package io.merapi.e2e.monitoring;

import org.jspecify.annotations.NullMarked;
