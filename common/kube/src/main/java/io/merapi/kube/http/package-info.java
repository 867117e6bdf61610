/** HTTP servers: JSON routes, TLS, health and metrics. */
@NullMarked
package io.merapi.kube.http;

import org.jspecify.annotations.NullMarked;
