/** What users rely on, shown on the real kube-scheduler. */
@NullMarked
package io.merapi.e2e.scheduling;

import org.jspecify.annotations.NullMarked;
