/** What the kubelet's flags, files and checkpoints say. */
@NullMarked
package io.merapi.numa.kubelet;

import org.jspecify.annotations.NullMarked;
