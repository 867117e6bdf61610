/** What Merapi's programs share in talking to the API server: watches, work queues and writes. */
@NullMarked
package io.merapi.kube;

import org.jspecify.annotations.NullMarked;
