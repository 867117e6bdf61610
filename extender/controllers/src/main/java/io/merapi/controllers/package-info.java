/** The controllers that run beside the scheduler. */
@NullMarked
package io.merapi.controllers;

import org.jspecify.annotations.NullMarked;
