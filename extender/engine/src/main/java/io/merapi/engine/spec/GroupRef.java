package io.merapi.engine.spec;

/** Names a PodGroup, which may not exist. */
public record GroupRef(String namespace, String name) {}
