package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Map;

/**
 * What an automatic group belongs to.
 *
 * @param annotations the controller's, where its kind is one that we watch
 * @param subject the object that the user made, on which warnings are written
 */
record Owner(
    OwnerReference reference,
    Map<String, String> annotations,
    Workload workload,
    HasMetadata subject,
    boolean beingDeleted) {}
