package io.merapi.server.eviction;

import io.merapi.engine.spec.PodRef;

/** A third party's objection to one victim, which stops the whole order before it begins. */
public record Veto(PodRef pod, String message) {}
