/** Gives the outcomes of simulations as figures, as a table and as a page. */
@NullMarked
package io.merapi.cli.report;

import org.jspecify.annotations.NullMarked;
