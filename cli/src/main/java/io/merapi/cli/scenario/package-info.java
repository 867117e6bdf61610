/**
 * Turns manifests and traces into what the engine is told, through the extender's own translator.
 */
@NullMarked
package io.merapi.cli.scenario;

import org.jspecify.annotations.NullMarked;
