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
  private static final String LIMITS =
      "takes at most %d kinds of pod and %d rules about other pods"
          .formatted(MOST_SHAPES, MOST_TERMS);

  static Submission read(String body) {
    try {
      JsonNode tree = treeOf(body);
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

  static JsonNode treeOf(String body) {
    JsonNode tree = JsonMapper.shared().readTree(body);
    dropNulls(tree);
    return tree;
  }

  static boolean isModest(Candidate candidate) {
    return candidate.pods().size() <= MOST_PODS && hasFewKinds(candidate.pods());
  }

  static void requireFewKinds(List<PodSpec> pods) {
    if (!hasFewKinds(pods)) {
      throw new IllegalArgumentException("a trial " + LIMITS);
    }
  }

  static Rejection tooIntricate() {
    return Rejection.badRequest("a preview " + LIMITS);
  }

  /**
   * Each kind of pod takes a look at every node, and each rule about other pods one at every pod.
   */
  private static boolean hasFewKinds(List<PodSpec> pods) {
    Set<ShapeSpec> shapes = pods.stream().map(PodSpec::shape).collect(Collectors.toSet());
    long terms =
        shapes.stream()
            .flatMap(shape -> Stream.of(shape.affinity(), shape.antiAffinity(), shape.spread()))
            .flatMap(List::stream)
            .distinct()
            .count();
    return shapes.size() <= MOST_SHAPES && terms <= MOST_TERMS;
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
