/** Names, amounts and formats that every Merapi program reads the same way. */
@NullMarked
package io.merapi.api;

import org.jspecify.annotations.NullMarked;
