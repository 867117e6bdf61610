/** The frame of every GPU daemon: its flags, its right to the cards, and its survey of the node. */
@NullMarked
package io.merapi.gpu.node;

import org.jspecify.annotations.NullMarked;
