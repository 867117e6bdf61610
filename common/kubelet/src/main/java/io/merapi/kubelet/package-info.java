/** The kubelet's gRPC interfaces, over its Unix sockets. */
@NullMarked
package io.merapi.kubelet;

import org.jspecify.annotations.NullMarked;
