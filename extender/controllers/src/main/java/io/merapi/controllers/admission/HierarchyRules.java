package io.merapi.controllers.admission;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Watch;
import java.math.BigDecimal;
import java.util.List;

/** The rules for the two annotations that give a queue's place under hierarchical DRF. */
record HierarchyRules(QueueTree tree) {
  static void startAtRoot(Queue queue, Patch patch) {
    String path = pathOf(queue);
    String weights = weightsOf(queue);
    if (!path.isEmpty() && !weights.isEmpty() && !(path + "/").startsWith(Queue.ROOT + "/")) {
      patch.setAnnotation(Names.HIERARCHY, Queue.ROOT + "/" + path);
      patch.setAnnotation(Names.HIERARCHY_WEIGHTS, "1/" + weights);
    }
  }

  static Findings checkAlone(Queue queue) {
    Findings findings = new Findings();
    List<String> weights = levels(weightsOf(queue));
    String place = Field.annotation(Names.HIERARCHY_WEIGHTS);
    if (levels(pathOf(queue)).size() != weights.size()) {
      findings.fault(
          place,
          "%s must have the same length with %s"
              .formatted(Names.HIERARCHY, Names.HIERARCHY_WEIGHTS));
    }
    for (String weight : weights) {
      String subject = "%s in the %s".formatted(weight, weightsOf(queue));
      try {
        if (new BigDecimal(weight).signum() <= 0) {
          findings.fault(place, subject + " must be larger than 0");
        }
      } catch (NumberFormatException _) {
        findings.fault(place, subject + " is invalid number");
      }
    }
    return findings;
  }

  Findings checkInTree(Queue queue) {
    Findings findings = new Findings();
    String path = pathOf(queue);
    for (Queue other : path.isEmpty() ? List.<Queue>of() : tree.all().get()) {
      if (pathOf(other).startsWith(path + "/") && !Watch.key(other).equals(Watch.key(queue))) {
        findings.fault(
            Field.annotation(Names.HIERARCHY),
            "%s is not allowed to be in the sub path of %s of queue %s"
                .formatted(path, pathOf(other), Watch.key(other)));
      }
    }
    return findings;
  }

  private static List<String> levels(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("/", -1));
  }

  private static String pathOf(Queue queue) {
    return Metadata.annotation(queue, Names.HIERARCHY).orElse("");
  }

  private static String weightsOf(Queue queue) {
    return Metadata.annotation(queue, Names.HIERARCHY_WEIGHTS).orElse("");
  }
}
