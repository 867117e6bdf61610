/** A client of the API server that starts quickly and reads a kubeconfig as kubectl does. */
@NullMarked
package io.merapi.cli.client;

import org.jspecify.annotations.NullMarked;
