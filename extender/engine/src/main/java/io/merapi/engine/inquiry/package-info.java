/** Answers people's questions about gangs and the cluster, and changes nothing. */
@NullMarked
package io.merapi.engine.inquiry;

import org.jspecify.annotations.NullMarked;
