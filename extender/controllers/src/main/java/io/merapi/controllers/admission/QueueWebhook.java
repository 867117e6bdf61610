package io.merapi.controllers.admission;

import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueAccess;
import io.merapi.kube.Watch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Defaults and refusals for queues. */
record QueueWebhook(QueueTree tree, QueueSafeguards safeguards, Patience patience) {
  private static final String NAME = "metadata.name";
  private static final String PARENT = "spec.parent";

  static void mutate(Request request, Patch patch) {
    patch.fill("/spec", Map.of("weight", 1, "reclaimable", true));
    patch.fill("/spec/weight", 1);
    patch.fill("/spec/reclaimable", true);
    HierarchyRules.startAtRoot(request.subject(Queue.class), patch);
  }

  Findings validate(Request request) {
    Queue queue = request.subject(Queue.class);
    if (request.deletes()) {
      return checkDeletion(queue);
    }
    Findings findings =
        request.newFindings(
            Queue.class,
            each ->
                QueueAmountRules.checkAlone(each)
                    .and(HierarchyRules.checkAlone(each))
                    .and(checkLists(each)));
    if (!request.creates() && safeguards.protectsRoot() && Watch.key(queue).equals(Queue.ROOT)) {
      checkRootUpdate(request.stored(Queue.class), queue, findings);
    }
    boolean moves =
        request.creates()
            || !QueueTree.parentOf(request.stored(Queue.class)).equals(QueueTree.parentOf(queue));
    return findings.and(
        patience.untilFaultless(() ->
            (moves ? checkParent(queue) : new Findings())
                .and(request.newFindings(Queue.class, this::checkInTree))));
  }

  private static Findings checkLists(Queue queue) {
    QueueAccess access = QueueAccess.of(queue);
    return checkNames(QueueAccess.NAMESPACES, access.namespaces())
        .and(checkNames(QueueAccess.PRIORITY_CLASSES, access.priorityClasses()));
  }

  /** What is no name would match nothing, and so keep out those whom it was meant to let in. */
  private static Findings checkNames(String annotation, @Nullable Set<String> names) {
    Findings findings = new Findings();
    Stream.ofNullable(names)
        .flatMap(Set::stream)
        .filter(name -> !Syntax.isSubdomain(name))
        .sorted()
        .forEach(name ->
            findings.fault(
                Field.annotation(annotation),
                "\"%s\" is not a name; give whole names, with commas between them"
                    .formatted(name)));
    return findings;
  }

  private Findings checkInTree(Queue queue) {
    return new QueueAmountRules(tree)
        .checkInTree(queue)
        .and(new HierarchyRules(tree).checkInTree(queue));
  }

  private static void checkRootUpdate(Queue before, Queue after, Findings findings) {
    for (QueueAmount amount : QueueAmount.values()) {
      if (!amount.of(before).equals(amount.of(after))) {
        findings.fault(
            amount.path(),
            "root queue's resource attributes (capability, deserved, guarantee) cannot be modified,"
                + " unless the extender runs with --enable-root-queue-protection=false");
      }
    }
  }

  private Findings checkParent(Queue queue) {
    Findings findings = new Findings();
    String name = Watch.key(queue);
    String parent = QueueTree.parentOf(queue);
    if (parent.equals(Queue.ROOT)) {
      return findings;
    }
    List<Queue> ancestors = tree.ancestorsOf(queue);
    if (parent.equals(name)) {
      findings.fault(PARENT, "queue %s cannot use itself as parent".formatted(name));
    } else if (ancestors.isEmpty()) {
      findings.fault(
          PARENT,
          "failed to get parent queue of queue %s: there is no queue %s".formatted(name, parent));
    } else if (QueueTree.parentOf(ancestors.getLast()).equals(name)
        || Watch.key(ancestors.getLast()).equals(name)) {
      findings.fault(
          PARENT,
          "queue %s lies below queue %s, so it cannot be its parent".formatted(parent, name));
    } else {
      if (ancestors.size() >= safeguards.maxDepth()) {
        findings.fault(
            PARENT,
            "queue %s exceeds the maximum allowed depth of %d"
                .formatted(name, safeguards.maxDepth()));
      }
      long pods = podsOf(ancestors.getFirst());
      if (pods > 0 && tree.childrenOf(parent).isEmpty()) {
        findings.fault(
            PARENT,
            "queue %s cannot be the parent queue of queue %s because it has allocated Pods: %d"
                .formatted(parent, name, pods));
      }
    }
    return findings;
  }

  private Findings checkDeletion(Queue queue) {
    String name = Watch.key(queue);
    Findings findings = new Findings();
    if (QueueTree.isBuiltIn(name)) {
      findings.fault(NAME, "`%s` queue can not be deleted".formatted(name));
      return findings;
    }
    if (safeguards.keepsBusyQueues() && podsOf(queue) > 0) {
      findings.fault(
          NAME,
          "queue %s cannot be deleted because it has allocated Pods: %d"
              .formatted(name, podsOf(queue)));
    }
    List<String> children = patience.until(() -> childrenOffCycles(queue), List::isEmpty);
    if (!children.isEmpty()) {
      findings.fault(
          NAME,
          "queue %s can not be deleted because it has %d child queues: %s"
              .formatted(name, children.size(), String.join(", ", children)));
    }
    return findings;
  }

  /** Each queue on a cycle has a child, so none of them could otherwise go first. */
  private List<String> childrenOffCycles(Queue queue) {
    List<String> above = tree.ancestorsOf(queue).stream().map(Watch::key).toList();
    return tree.childrenOf(Watch.key(queue)).stream()
        .map(Watch::key)
        .filter(child -> !above.contains(child))
        .sorted()
        .toList();
  }

  private static long podsOf(Queue queue) {
    return ResourceRules.amount(
            "", "pods", queue.getStatus().allocated().getOrDefault("pods", "0"), new Findings())
        .orElse(0L);
  }
}
