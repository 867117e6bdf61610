/** Tests of real pods, on a real kubelet and container runtime with simulated cards. */
@NullMarked
package io.merapi.node;

import org.jspecify.annotations.NullMarked;
