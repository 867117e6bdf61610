/** Others' software on a node: the driver, the GPU Operator, and NVIDIA's and Volcano's plugins. */
@NullMarked
package io.merapi.gpu.driver;

import org.jspecify.annotations.NullMarked;
