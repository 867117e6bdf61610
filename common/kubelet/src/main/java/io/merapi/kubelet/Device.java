package io.merapi.kubelet;

/** One unit of a resource, as the kubelet counts it. */
public record Device(String id, boolean healthy) {}
