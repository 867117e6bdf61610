/** JSON and YAML, as trees that keep every field. */
@NullMarked
package io.merapi.cli.document;

import org.jspecify.annotations.NullMarked;
