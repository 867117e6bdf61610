/** The kind of {@code nodeinfo.volcano.sh}, Numatopology, and what Merapi adds to it. */
@NullMarked
package io.merapi.api.numa;

import org.jspecify.annotations.NullMarked;
