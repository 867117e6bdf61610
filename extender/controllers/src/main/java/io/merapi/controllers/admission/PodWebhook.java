package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.schema.Absent;
import io.merapi.controllers.podgroup.GroupNameAnnotations;
import io.merapi.kube.Failures;
import io.merapi.kube.http.BadRequestException;
import io.merapi.kube.http.Routes;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Gates new pods, so that they cost kube-scheduler nothing until their gang is placed. It calls no
 * API and refuses no pod.
 */
public final class PodWebhook {
  private static final Logger LOG = LoggerFactory.getLogger(PodWebhook.class);
  // The API server takes objects of 3 MiB, and a review may hold two.
  private static final int MAX_BODY_BYTES = 8 << 20;
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private final Set<String> schedulerNames;

  /**
   * What we need of an AdmissionReview. The pod stays raw, so that an odd one is no bad request.
   */
  record Review(@Nullable Request request) {}

  record Request(@Nullable String uid, @Nullable String operation, @Nullable JsonNode object) {}

  /** A step of a JSON Patch. Adding a field that exists replaces it. */
  record Step(String op, String path, Object value) {}

  PodWebhook(Set<String> schedulerNames) {
    this.schedulerNames = Set.copyOf(schedulerNames);
  }

  /** {@code POST /pods/mutate}. */
  public static Routes routes(Set<String> schedulerNames) {
    PodWebhook webhook = new PodWebhook(schedulerNames);
    return new Routes()
        .post("/pods/mutate", Review.class, MAX_BODY_BYTES, (review, _) -> webhook.answer(review));
  }

  AdmissionReview answer(Review review) {
    Request request = review.request();
    if (request == null || request.uid() == null) {
      throw new BadRequestException("an AdmissionReview needs request.uid");
    }
    AdmissionResponse response = new AdmissionResponse();
    response.setUid(request.uid());
    response.setAllowed(true);
    List<Step> patch =
        newPod(request).filter(this::needsPlacing).map(PodWebhook::patch).orElse(List.of());
    if (!patch.isEmpty()) {
      response.setPatchType("JSONPatch");
      response.setPatch(
          Base64.getEncoder().encodeToString(JSON.asJson(patch).getBytes(StandardCharsets.UTF_8)));
    }
    AdmissionReview answer = new AdmissionReview();
    answer.setResponse(response);
    return answer;
  }

  /** Only a new pod can be gated: the API server refuses an update that adds a gate. */
  private static Optional<Pod> newPod(Request request) {
    JsonNode object = request.object();
    if (!"CREATE".equals(request.operation())
        || object == null
        || !object.path("kind").asString("").equals("Pod")) {
      return Optional.empty();
    }
    try {
      return Optional.of(JSON.convertValue(object, Pod.class));
    } catch (RuntimeException failure) {
      LOG.warn(
          "Admitting a pod without a gate, as it cannot be read: {}", Failures.describe(failure));
      return Optional.empty();
    }
  }

  private boolean needsPlacing(Pod pod) {
    PodSpec spec = pod.getSpec();
    return spec != null
        && pod.getMetadata() != null
        && schedulerNames.contains(requireNonNullElse(spec.getSchedulerName(), ""))
        && requireNonNullElse(spec.getNodeName(), "").isEmpty();
  }

  private static List<Step> patch(Pod pod) {
    List<Step> steps = new ArrayList<>();
    List<PodSchedulingGate> gates =
        new ArrayList<>(Absent.asEmpty(pod.getSpec().getSchedulingGates()));
    if (gates.stream().noneMatch(gate -> Names.GANG_GATE.equals(gate.getName()))) {
      gates.add(new PodSchedulingGate(Names.GANG_GATE));
      steps.add(new Step("add", "/spec/schedulingGates", gates));
    }
    Map<String, String> annotations = GroupNameAnnotations.forNewPod(pod);
    if (!annotations.equals(Metadata.annotations(pod))) {
      steps.add(new Step("add", "/metadata/annotations", annotations));
    }
    return steps;
  }
}
