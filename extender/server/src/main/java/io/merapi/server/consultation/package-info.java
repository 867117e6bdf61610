/**
 * Volcano's {@code extender} plugin. The engine cannot wait for a service, so the service is asked
 * ahead, and its answers are written into the pods and groups on their way to the engine.
 */
@NullMarked
package io.merapi.server.consultation;

import org.jspecify.annotations.NullMarked;
