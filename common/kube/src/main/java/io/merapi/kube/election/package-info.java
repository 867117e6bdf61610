/** Which of a program's replicas may act. */
@NullMarked
package io.merapi.kube.election;

import org.jspecify.annotations.NullMarked;
