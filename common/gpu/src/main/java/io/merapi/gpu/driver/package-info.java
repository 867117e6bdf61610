/** NVIDIA's other software on a node: the driver, the GPU Operator and its device plugin. */
@NullMarked
package io.merapi.gpu.driver;

import org.jspecify.annotations.NullMarked;
