package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponse;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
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
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Gates new pods, so that they cost kube-scheduler nothing until their gang is placed, and gives
 * one card to a container that names only vGPU amounts. It calls no API and refuses no pod.
 */
public final class PodWebhook {
  private static final Logger LOG = LoggerFactory.getLogger(PodWebhook.class);
  // The API server takes objects of 3 MiB, and a review may hold two.
  private static final int MAX_BODY_BYTES = 8 << 20;
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private final Set<String> schedulerNames;
  private final VgpuResources vgpu;

  /**
   * What we need of an AdmissionReview. The pod stays raw, so that an odd one is no bad request.
   */
  record Review(@Nullable Request request) {}

  record Request(@Nullable String uid, @Nullable String operation, @Nullable JsonNode object) {}

  /** A step of a JSON Patch. Adding a field that exists replaces it. */
  record Step(String op, String path, Object value) {}

  PodWebhook(Set<String> schedulerNames, VgpuResources vgpu) {
    this.schedulerNames = Set.copyOf(schedulerNames);
    this.vgpu = vgpu;
  }

  /** {@code POST /pods/mutate}. */
  public static Routes routes(Set<String> schedulerNames, VgpuResources vgpu) {
    PodWebhook webhook = new PodWebhook(schedulerNames, vgpu);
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
        newPod(request).filter(this::needsPlacing).map(this::patch).orElse(List.of());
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

  private List<Step> patch(Pod pod) {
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
    steps.addAll(addCards("containers", pod.getSpec().getContainers()));
    steps.addAll(addCards("initContainers", pod.getSpec().getInitContainers()));
    return steps;
  }

  /** The kubelet calls the device plugin only for a container that has a number of cards. */
  private List<Step> addCards(String field, @Nullable List<Container> listed) {
    List<Container> containers = Absent.asEmpty(listed);
    List<Step> steps = new ArrayList<>();
    for (int index = 0; index < containers.size(); index++) {
      Container container = containers.get(index);
      if (namesOnlyAmounts(container)) {
        String path = "/spec/%s/%d/resources/".formatted(field, index);
        steps.add(
            new Step("add", path + "limits", withOneCard(container.getResources().getLimits())));
        steps.add(
            new Step(
                "add", path + "requests", withOneCard(container.getResources().getRequests())));
      }
    }
    return steps;
  }

  private boolean namesOnlyAmounts(Container container) {
    try {
      return VgpuRequest.of(container, vgpu).filter(request -> request.cards() == 0).isPresent();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private Map<String, Quantity> withOneCard(@Nullable Map<String, Quantity> amounts) {
    Map<String, Quantity> amended = new TreeMap<>(Absent.asEmpty(amounts));
    amended.put(vgpu.number(), new Quantity("1"));
    return amended;
  }
}
