package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Something that an object's owner should know, such as a field that has no effect. */
public record Notice(HasMetadata object, String reason, String message) {}
