package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Asks which nodes a pod may use, and then how good those are. */
final class NodeSurvey {
  /** As many as Volcano offers at once in a cluster of 5,000. */
  private static final int NODES_SCORED_AT_ONCE = 500;

  private final Session session;
  private final ExtenderSettings settings;
  private final Pod pod;
  private final NodeRule ownRule;
  private final Inventory.Moment moment;
  private final Patience patience = new Patience(Session.CONCURRENT_CALLS);
  private final Map<String, String> refusals = new HashMap<>();
  private @Nullable CallFailure firstFailure;

  private record Verdict(String node, @Nullable String objection, @Nullable CallFailure failure) {}

  NodeSurvey(Session session, Pod pod, NodeRule ownRule, Inventory.Moment moment) {
    this.session = session;
    this.pod = pod;
    this.ownRule = ownRule;
    this.moment = moment;
    settings = session.settings();
  }

  /** Throws where failed calls leave the pod with nowhere to go. */
  Answer conduct(Interview.@Nullable Earlier earlier) throws CallFailure {
    List<Node> eligible =
        session.cluster().nodes().values().stream().filter(this::isEligible).toList();
    if (settings.uses(Verb.PREDICATE)) {
      gatherRefusals(eligible, earlier);
    }
    List<Node> accepted =
        eligible.stream().filter(node -> !refusals.containsKey(nameOf(node))).toList();
    if (accepted.isEmpty() && firstFailure != null && !settings.ignorable()) {
      throw firstFailure;
    }
    NodeVerdicts verdicts = verdicts();
    // Scores for all nodes cost too much to fetch whenever a pod comes or goes.
    boolean keepsScores =
        earlier != null
            && earlier.moment().nodes().equals(moment.nodes())
            && Objects.equals(earlier.answer().verdicts(), verdicts);
    Map<String, Double> scores =
        earlier != null && keepsScores ? earlier.answer().scores() : score(accepted);
    return new Answer(null, verdicts, scores, firstFailure != null);
  }

  private boolean isEligible(Node node) {
    NodeSpec spec = moment.nodes().get(nameOf(node));
    return spec != null && ownRule.objection(spec) == null;
  }

  private void gatherRefusals(List<Node> eligible, Interview.@Nullable Earlier earlier) {
    NodeVerdicts old = earlier == null ? null : earlier.answer().verdicts();
    List<Node> toAsk = new ArrayList<>();
    for (Node node : eligible) {
      String name = nameOf(node);
      if (earlier == null
          || old == null
          || session.cluster().hasChangedSince(name, earlier.moment())) {
        toAsk.add(node);
      } else if (old.refusals().containsKey(name)) {
        refusals.put(name, old.refusals().get(name));
      }
    }
    for (Verdict verdict : Session.inParallel(toAsk, this::ask)) {
      if (verdict.objection() != null) {
        // Thousands of nodes may be refused in the same words.
        refusals.put(verdict.node(), verdict.objection().intern());
      }
      if (firstFailure == null) {
        firstFailure = verdict.failure();
      }
    }
  }

  private Verdict ask(Node node) {
    try {
      Supplier<ObjectNode> request = () -> session.requests().predicate(pod, node);
      String message =
          Replies.tidy(
              session.call(Verb.PREDICATE, request, Replies.Predicate.class, patience).status());
      String objection = "a refusal by the extender (%s)".formatted(message);
      return new Verdict(nameOf(node), message.isEmpty() ? null : objection, null);
    } catch (CallFailure failure) {
      String objection = "a failed call to the extender (%s)".formatted(failure.words());
      return new Verdict(nameOf(node), settings.ignorable() ? null : objection, failure);
    }
  }

  private @Nullable NodeVerdicts verdicts() {
    // New nodes must not wait for a failing service that may be ignored.
    boolean lenient = settings.ignorable() && firstFailure != null;
    return !settings.uses(Verb.PREDICATE) || (lenient && refusals.isEmpty())
        ? null
        : new NodeVerdicts(ownRule, lenient ? null : moment.nodes(), Map.copyOf(refusals));
  }

  private Map<String, Double> score(List<Node> accepted) throws CallFailure {
    if (!settings.uses(Verb.PRIORITIZE)) {
      return Map.of();
    }
    Map<String, Double> scores = new HashMap<>();
    try {
      for (List<Node> batch :
          accepted.stream().gather(Gatherers.windowFixed(NODES_SCORED_AT_ONCE)).toList()) {
        Supplier<ObjectNode> request = () -> session.requests().prioritize(pod, batch);
        Replies.Scores reply =
            session.call(Verb.PRIORITIZE, request, Replies.Scores.class, patience);
        for (Node node : batch) {
          Double score = Objects.requireNonNull(reply.nodeScore()).get(nameOf(node));
          if (score != null && score != 0 && Double.isFinite(score)) {
            scores.put(nameOf(node), score);
          }
        }
      }
    } catch (CallFailure failure) {
      if (!settings.ignorable()) {
        throw failure;
      }
      firstFailure = failure;
      return Map.of();
    }
    return Map.copyOf(scores);
  }

  private static String nameOf(Node node) {
    return node.getMetadata().getName();
  }
}
