/** The plugins that prepare a job's pods for a framework. */
@NullMarked
package io.merapi.controllers.plugin;

import org.jspecify.annotations.NullMarked;
