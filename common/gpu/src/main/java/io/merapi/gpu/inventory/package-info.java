/** What cards a node has, how they are joined, and what runs on them. */
@NullMarked
package io.merapi.gpu.inventory;

import org.jspecify.annotations.NullMarked;
