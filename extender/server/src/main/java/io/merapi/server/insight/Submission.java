package io.merapi.server.insight;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.kube.Failures;
import io.merapi.kube.Serialization;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The body of a preview. No API server has checked it. */
record Submission(PodGroup podGroup, List<Pod> pods) {
  // One try must not keep the engine from its work for long.
  static final int MOST_PODS = 5_000;
  private static final int MOST_SHAPES = 32;
  private static final int MOST_TERMS = 16;

  static Submission read(String body) {
    try {
      JsonNode tree = JsonMapper.shared().readTree(body);
      dropNulls(tree);
      JsonNode metadata = tree.path("podGroup").path("metadata");
      if (metadata.path("namespace").asString("").isEmpty()
          || metadata.path("name").asString("").isEmpty()
          || !tree.path("pods").isArray()
          || tree.path("pods").size() > MOST_PODS) {
        throw new IllegalArgumentException(
            "it needs a podGroup with a namespace and a name, and at most %d pods"
                .formatted(MOST_PODS));
      }
      return Serialization.shared().convertValue(tree, Submission.class);
    } catch (RuntimeException unreadable) {
      throw Rejection.badRequest("the body cannot be read: " + Failures.describe(unreadable));
    }
  }

  /**
   * Each kind of pod takes a look at every node, and each rule about other pods one at every pod.
   */
  static boolean isModest(Candidate candidate) {
    Set<ShapeSpec> shapes =
        candidate.pods().stream().map(PodSpec::shape).collect(Collectors.toSet());
    long terms =
        shapes.stream()
            .flatMap(shape -> Stream.of(shape.affinity(), shape.antiAffinity(), shape.spread()))
            .flatMap(List::stream)
            .distinct()
            .count();
    return candidate.pods().size() <= MOST_PODS
        && shapes.size() <= MOST_SHAPES
        && terms <= MOST_TERMS;
  }

  static Rejection tooIntricate() {
    return Rejection.badRequest(
        "a preview takes at most %d kinds of pod and %d rules about other pods"
            .formatted(MOST_SHAPES, MOST_TERMS));
  }

  private static void dropNulls(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.removeNulls();
    } else if (tree instanceof ArrayNode array) {
      array.removeNulls();
    }
    tree.forEach(Submission::dropNulls);
  }
}
