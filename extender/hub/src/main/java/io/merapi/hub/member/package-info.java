/** The member clusters: how they are registered, reached and asked. */
@NullMarked
package io.merapi.hub.member;

import org.jspecify.annotations.NullMarked;
