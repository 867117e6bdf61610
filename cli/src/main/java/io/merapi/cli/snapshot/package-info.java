/** Copies from a cluster what a simulation needs, and nothing that could be secret. */
@NullMarked
package io.merapi.cli.snapshot;

import org.jspecify.annotations.NullMarked;
