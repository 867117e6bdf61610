/** Keeps the HyperNodes in step with what the sources say. */
@NullMarked
package io.merapi.discovery.controller;

import org.jspecify.annotations.NullMarked;
