/** What each queue and namespace is due, and how much of that it has and has had. */
@NullMarked
package io.merapi.engine.share;

import org.jspecify.annotations.NullMarked;
