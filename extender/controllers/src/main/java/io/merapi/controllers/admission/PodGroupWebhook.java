package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Namespace;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Defaults and refusals for PodGroups.
 *
 * @param namespaces finds a namespace by its name
 */
record PodGroupWebhook(
    SubmissionRules submission,
    Function<String, Optional<Namespace>> namespaces,
    Patience patience) {
  /** It serves Jobs too, whose PodGroups take the queue from the same field. */
  void mutate(Request request, Patch patch) {
    Field spec = request.subject().at("spec");
    if (!List.of("", Queue.DEFAULT).contains(spec.at("queue").text())) {
      return;
    }
    patience
        .until(
            () -> namespaces.apply(requireNonNullElse(request.namespace(), "")),
            Optional::isPresent)
        .flatMap(namespace -> Metadata.annotation(namespace, Names.QUEUE_NAME))
        .ifPresent(queue -> {
          patch.fill("/spec", Map.of());
          patch.set("/spec/queue", queue);
        });
  }

  Findings validate(Request request) {
    PodGroupSpec spec = request.subject(PodGroup.class).getSpec();
    if (!request.creates()) {
      return patience.untilFaultless(() -> checkAccess(request));
    }
    Findings findings =
        patience.untilFaultless(
            () -> submission.checkPodGroup(spec.queue()).and(checkAccess(request)));
    TopologyRules.check("spec", spec.networkTopology(), findings);
    for (int index = 0; index < spec.subGroupPolicy().size(); index++) {
      TopologyRules.check(
          "spec.subGroupPolicy[" + index + "]",
          spec.subGroupPolicy().get(index).networkTopology(),
          findings);
    }
    return findings;
  }

  private Findings checkAccess(Request request) {
    return request.newFindings(
        PodGroup.class,
        group ->
            submission.checkAccess(
                request, group.getSpec().queue(), group.getSpec().priorityClassName()));
  }
}
