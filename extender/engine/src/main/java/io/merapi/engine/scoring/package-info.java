/** Which of the nodes that fit is best, and the fit rules that the configuration adds. */
@NullMarked
package io.merapi.engine.scoring;

import org.jspecify.annotations.NullMarked;
