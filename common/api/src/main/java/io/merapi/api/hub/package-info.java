/** What a hub stores, and what it and its members say to each other. */
@NullMarked
package io.merapi.api.hub;

import org.jspecify.annotations.NullMarked;
