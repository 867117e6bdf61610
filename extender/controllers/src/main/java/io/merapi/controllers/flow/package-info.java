/** Runs JobFlows, keeps the status of JobTemplates, and says what is wrong with a flow. */
@NullMarked
package io.merapi.controllers.flow;

import org.jspecify.annotations.NullMarked;
