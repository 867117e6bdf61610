/** Volcano's job plugins, written against the same interface as those of third parties. */
@NullMarked
package io.merapi.controllers.plugin.builtin;

import org.jspecify.annotations.NullMarked;
