package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.hub.Dispatch;
import io.merapi.api.hub.Part;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes Dispatches. Each write is on condition that nothing has changed since the last. */
record DispatchStore(KubernetesClient client, Units units) {
  /** Stores the turn that a unit has taken, if it has. Returns the parts that it has sent. */
  List<Part> storeGrant(Key key) {
    record Write(Unit.Grant grant, @Nullable Dispatch old, HasMetadata owner) {}
    Write write =
        units
            .read(
                key,
                unit -> {
                  Workload owner = unit.owner();
                  unit.isStoringGrant = unit.grant != null && owner != null;
                  return unit.grant == null || owner == null
                      ? null
                      : new Write(unit.grant, unit.dispatch, owner.object());
                })
            .orElse(null);
    if (write == null) {
      return List.of();
    }
    Dispatch.Spec spec = write.grant().spec();
    Dispatch stored = null;
    try {
      stored = write.old() == null ? create(key, write.owner(), spec) : patch(write.old(), spec);
    } finally {
      Dispatch outcome = stored;
      units.change(
          key,
          unit -> {
            unit.isStoringGrant = false;
            if (outcome != null) {
              unit.see(outcome);
              unit.grant = null;
            }
          });
    }
    boolean hasSent = write.old() == null || write.old().getSpec().attempts() < spec.attempts();
    return spec.parts().stream()
        .filter(part -> hasSent && part.attempt() == spec.attempts())
        .toList();
  }

  Dispatch update(Key key, Dispatch dispatch, List<Part> parts) {
    if (parts.equals(dispatch.getSpec().parts())) {
      return dispatch;
    }
    Dispatch stored = patch(dispatch, dispatch.getSpec().with(parts));
    units.change(key, unit -> unit.see(stored));
    return stored;
  }

  /** For one that has no copies left. */
  void remove(Key key, Dispatch dispatch) {
    List<String> others =
        dispatch.getFinalizers().stream().filter(name -> !name.equals(Dispatch.FINALIZER)).toList();
    Failures.unlessGone(() -> {
      Dispatch bare =
          dispatch.hasFinalizer(Dispatch.FINALIZER)
              ? MergePatch.of(dispatch)
                  .set(others, "metadata", "finalizers")
                  .ifUnchanged()
                  .apply(client)
              : dispatch;
      if (!bare.isMarkedForDeletion()) {
        client.resource(bare).lockResourceVersion().delete();
      }
    });
    if (others.isEmpty()) {
      units.change(key, unit -> unit.seeGone(dispatch));
    }
  }

  private Dispatch create(Key key, HasMetadata owner, Dispatch.Spec spec) {
    Dispatch dispatch = new Dispatch();
    dispatch.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(key.namespace())
            .withName(key.fullName())
            .withFinalizers(Dispatch.FINALIZER)
            .withOwnerReferences(Metadata.controlledBy(owner))
            .build());
    dispatch.setSpec(spec);
    return client.resource(dispatch).create();
  }

  private Dispatch patch(Dispatch dispatch, Dispatch.Spec spec) {
    return MergePatch.of(dispatch).set(spec, "spec").ifUnchanged().apply(client);
  }
}
