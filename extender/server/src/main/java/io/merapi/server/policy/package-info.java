/** Loads third parties' policies, and stands between them and the engine. */
@NullMarked
package io.merapi.server.policy;

import org.jspecify.annotations.NullMarked;
