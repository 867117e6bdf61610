/** Tests of the sandbox, the chart, the demo and the tools' installer. */
@NullMarked
package io.merapi.e2e.sandbox;

import org.jspecify.annotations.NullMarked;
