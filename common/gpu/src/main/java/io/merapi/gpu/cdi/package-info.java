/** What a container runtime adds to a container, by the Container Device Interface. */
@NullMarked
package io.merapi.gpu.cdi;

import org.jspecify.annotations.NullMarked;
