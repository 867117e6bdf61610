/** The checks of {@code vcctl doctor}. They store nothing in the cluster. */
@NullMarked
package io.merapi.cli.doctor;

import org.jspecify.annotations.NullMarked;
