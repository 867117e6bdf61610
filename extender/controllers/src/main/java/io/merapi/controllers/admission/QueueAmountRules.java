package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.QueueAmount.CAPABILITY;
import static io.merapi.controllers.admission.QueueAmount.DESERVED;
import static io.merapi.controllers.admission.QueueAmount.GUARANTEE;

import io.merapi.api.Quantities;
import io.merapi.api.scheduling.Queue;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Whether a queue's amounts agree with each other, and with those above and below it. */
record QueueAmountRules(QueueTree tree) {
  static Findings checkAlone(Queue queue) {
    Findings findings = new Findings();
    Map<String, Long> capability = CAPABILITY.of(queue, findings);
    Map<String, Long> deserved = DESERVED.of(queue, findings);
    GUARANTEE
        .of(queue, findings)
        .forEach((resource, guaranteed) -> {
          Long share = deserved.get(resource);
          if (share == null || share < guaranteed) {
            String given =
                share == null ? "deserved[" + resource + "]" : DESERVED.show(resource, share);
            findings.fault(
                DESERVED.path(resource),
                given + " must be >= " + GUARANTEE.show(resource, guaranteed));
          }
        });
    deserved.forEach((resource, share) -> {
      Long most = capability.get(resource);
      if (most != null && share > most) {
        findings.fault(
            DESERVED.path(resource),
            DESERVED.show(resource, share) + " must be <= " + CAPABILITY.show(resource, most));
      }
    });
    return findings;
  }

  /** Root's amounts bind nobody here: they often stand for a cluster that grows and shrinks. */
  Findings checkInTree(Queue queue) {
    Findings findings = new Findings();
    String name = Watch.key(queue);
    if (name.equals(Queue.ROOT)) {
      return findings;
    }
    List<Queue> ancestors = tree.ancestorsOf(queue);
    checkCapability(queue, ancestors, findings);
    List<Queue> children = tree.childrenOf(name);
    List<Queue> siblings = new ArrayList<>(tree.childrenOf(QueueTree.parentOf(queue)));
    siblings.removeIf(sibling -> Watch.key(sibling).equals(name));
    siblings.add(queue);
    for (QueueAmount amount : List.of(GUARANTEE, DESERVED)) {
      checkSums(amount, queue, sums(amount, children), "queue", findings);
      if (!ancestors.isEmpty()) {
        Map<String, Long> sums = sums(amount, siblings);
        sums.keySet().removeIf(resource -> amount.of(queue, resource) == 0);
        checkSums(amount, ancestors.getFirst(), sums, "parent queue", findings);
      }
    }
    return findings;
  }

  /** As in Volcano, a capability of zero is compared with no other. */
  private void checkCapability(Queue queue, List<Queue> ancestors, Findings findings) {
    List<Queue> descendants = tree.descendantsOf(Watch.key(queue));
    Map<String, Long> capability = CAPABILITY.of(queue);
    capability.values().removeIf(amount -> amount == 0);
    capability.forEach((resource, own) -> {
      String subject = "queue %s %s".formatted(Watch.key(queue), CAPABILITY.show(resource, own));
      BiConsumer<String, Queue> refuse =
          (relation, other) ->
              findings.fault(
                  CAPABILITY.path(resource),
                  "%s %s capability=%s, that of %s"
                      .formatted(
                          subject,
                          relation,
                          Quantities.format(resource, CAPABILITY.of(other, resource)),
                          Watch.key(other)));
      ancestors.stream()
          .filter(above -> CAPABILITY.of(above, resource) > 0)
          .findFirst()
          .filter(above -> CAPABILITY.of(above, resource) < own)
          .ifPresent(above -> refuse.accept("exceeds its ancestor's", above));
      descendants.stream()
          .max(
              Comparator.comparingLong((Queue below) -> CAPABILITY.of(below, resource))
                  .thenComparing(below -> Watch.key(below)))
          .filter(below -> CAPABILITY.of(below, resource) > own)
          .ifPresent(below -> refuse.accept("is smaller than its descendants' max", below));
    });
  }

  private static void checkSums(
      QueueAmount amount, Queue parent, Map<String, Long> sums, String role, Findings findings) {
    sums.forEach((resource, sum) -> {
      long limit = amount.of(parent, resource);
      if (sum > limit) {
        findings.fault(
            amount.path(resource),
            "%s %s validation failed: sum of children's %s (%s) exceeds parent's %s limit (%s)"
                .formatted(
                    role,
                    Watch.key(parent),
                    amount,
                    Quantities.format(resource, sum),
                    amount,
                    Quantities.format(resource, limit)));
      }
    });
  }

  private static Map<String, Long> sums(QueueAmount amount, List<Queue> queues) {
    Map<String, Long> sums = new TreeMap<>();
    for (Queue queue : queues) {
      amount
          .of(queue)
          .forEach((resource, value) ->
              sums.merge(
                  resource, value, (sum, more) -> sum + Math.min(more, Long.MAX_VALUE - sum)));
    }
    return sums;
  }
}
