/** What the user sees: streams, tables, failures and exit codes. */
@NullMarked
package io.merapi.cli.terminal;

import org.jspecify.annotations.NullMarked;
