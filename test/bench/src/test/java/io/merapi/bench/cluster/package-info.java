/** Measures any scheduler by what the API server of a sandbox shows. */
package io.merapi.bench.cluster;
