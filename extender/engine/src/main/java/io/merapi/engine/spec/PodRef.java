package io.merapi.engine.spec;

/** Identifies one pod. A pod made again under the same name is another pod. */
public record PodRef(String uid, String namespace, String name) {}
