/** What the kubelet's topology manager will make of the pods that a node is given. */
@NullMarked
package io.merapi.engine.numa;

import org.jspecify.annotations.NullMarked;
