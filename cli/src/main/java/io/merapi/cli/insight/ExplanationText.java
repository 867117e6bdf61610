package io.merapi.cli.insight;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Times;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** An explanation as labelled lines. */
public final class ExplanationText {
  private static final int NODES_SHOWN = 8;

  private final JsonNode answer;
  private final Times times;
  private final Page page;

  private ExplanationText(String headline, JsonNode answer, Times times) {
    page = new Page(headline);
    this.answer = answer;
    this.times = times;
  }

  /** The title is such as {@code Job lab/train}. */
  public static String of(String title, JsonNode answer, boolean isPreview, Times times) {
    ExplanationText text =
        new ExplanationText(title + " " + verdict(answer, isPreview), answer, times);
    text.addPlace(isPreview);
    text.addStart();
    text.addObstacles();
    text.addEviction();
    return text.page.toString();
  }

  /** For a job of which the scheduler knows nothing. */
  public static String ofEnded(JsonNode answer, Times times) {
    ExplanationText text = new ExplanationText(Json.text(answer, "reason"), answer, times);
    text.addEviction();
    return text.page.toString();
  }

  private static String verdict(JsonNode answer, boolean isPreview) {
    if (answer.hasNonNull("start")) {
      String when =
          Json.list(answer, "start", "victims").isEmpty() ? "now" : "after evicting others";
      return isPreview ? "would start %s.".formatted(when) : "can start %s.".formatted(when);
    }
    boolean holdsRoom = !answer.path("podsByNode").isEmpty();
    if (answer.hasNonNull("turn")) {
      return isPreview
          ? "would wait."
          : holdsRoom ? "runs in part, and waits for the rest of its minimum." : "waits.";
    }
    if (!holdsRoom) {
      return isPreview
          ? "would wait."
          : "has no pod that runs or waits; its PodGroup is %s."
              .formatted(Json.text(answer, "phase"));
    }
    long extra = Json.number(answer, "waitingPods");
    return extra == 0
        ? "runs."
        : "runs, but for %s beyond its minimum.".formatted(Figures.count(extra, "pod"));
  }

  private void addPlace(boolean isPreview) {
    JsonNode turn = answer.path("turn");
    boolean showsTurn = turn.isObject() && !(isPreview && answer.hasNonNull("start"));
    page.add("Queue", Page.placeOf(answer, showsTurn));
    page.add("Runs on", nodesOf(answer));
    page.add("Reason", Json.text(answer, "reason"));
  }

  private void addStart() {
    JsonNode start = answer.path("start");
    page.add("On", nodesOf(start));
    long extra =
        Json.number(answer, "waitingPods")
            - start.path("podsByNode").valueStream().mapToLong(Json::number).sum();
    if (start.isObject() && extra > 0) {
      page.add(
          "Then", "%s beyond its minimum, as room allows".formatted(Figures.count(extra, "pod")));
    }
    page.add(
        "Borrows room of",
        Json.list(start, "borrowsFrom").stream().map(ExplanationText::nameOf).toList());
    page.add(
        "Evicts",
        Json.list(start, "victims").stream()
            .map(victim ->
                "%s of %s, with %s GPUs (%s)"
                    .formatted(
                        Figures.count(Json.number(victim, "pods"), "pod"),
                        nameOf(victim.path("job")),
                        Figures.of(Figures.at(victim, "gpus")),
                        Json.text(victim, "ground")))
            .toList());
  }

  private void addObstacles() {
    JsonNode nodes = answer.path("nodes");
    if (!nodes.isObject()) {
      return;
    }
    page.add("Binding limit", answer.hasNonNull("limit") ? limitOf(answer.path("limit")) : "");
    List<String> survey = new ArrayList<>();
    survey.add(
        "%s could take pod %s"
            .formatted(
                Figures.count(Json.number(nodes, "fitting"), "node"), Json.text(nodes, "pod")));
    Json.list(nodes, "exclusions")
        .forEach(each ->
            survey.add(
                "%s with %s"
                    .formatted(
                        Figures.count(Json.number(each, "nodes"), "node"),
                        Json.text(each, "objection"))));
    page.add("Nodes", survey);
    JsonNode closest = nodes.path("closest");
    page.add(
        "Closest miss",
        closest.isObject() ? placeOf(closest) + " " + Json.text(closest, "words") : "");
    page.add(
        "Reserved for it",
        Figures.few(
            Json.list(answer, "reservedNodes").stream().map(Json::text).toList(), NODES_SHOWN));
    page.add("Estimated start", estimatedStart());
    List<String> remedies = Json.list(answer, "remedies").stream().map(Json::text).toList();
    page.add(
        "Smallest change",
        remedies.isEmpty()
            ? "no single change to it was found that would start it"
            : remedies.getFirst());
    page.add("Or", remedies.stream().skip(1).toList());
  }

  private String estimatedStart() {
    if (answer.hasNonNull("estimatedStart")) {
      return times.moment(Json.text(answer, "estimatedStart"));
    }
    if (answer.hasNonNull("earliestStart")) {
      return "not before %s, and later if others go first"
          .formatted(times.moment(Json.text(answer, "earliestStart")));
    }
    return answer.path("fitsOnceOthersEnd").asBoolean(false)
        ? "unknown, as pods in its way give no running estimate"
        : "never as things stand: it would not fit if all other jobs ended";
  }

  private void addEviction() {
    String[] parts = Json.text(answer, "lastEviction").split(": ", 2);
    page.add(
        "Last eviction",
        parts.length == 2 ? "%s ago: %s".formatted(times.age(parts[0]), parts[1]) : "");
  }

  private static String limitOf(JsonNode limit) {
    String resource = Json.text(limit, "resource");
    boolean isOfANode = Json.text(limit, "scope").equals("node");
    return "%s needs %s %s, and %s has %s available of %s"
        .formatted(
            isOfANode ? "a pod" : "it",
            Json.text(limit, "needed"),
            resource,
            placeOf(limit),
            Json.text(limit, "available"),
            Json.text(limit, "size"));
  }

  private static String placeOf(JsonNode scoped) {
    String name = Json.text(scoped, "name");
    return switch (Json.text(scoped, "scope")) {
      case "queue" -> "queue " + name;
      case "hypernode" -> "HyperNode " + name;
      case "node" -> name.isEmpty() ? "the nearest node" : "node " + name;
      default -> "the cluster";
    };
  }

  private static String nodesOf(JsonNode placed) {
    return Figures.few(
        placed.path("podsByNode").properties().stream()
            .map(entry ->
                entry.getKey()
                    + (entry.getValue().asInt(1) > 1
                        ? " (%s pods)".formatted(entry.getValue())
                        : ""))
            .toList(),
        NODES_SHOWN);
  }

  private static String nameOf(JsonNode job) {
    return job.hasNonNull("name")
        ? Json.text(job, "namespace") + "/" + Json.text(job, "name")
        : "a job that you may not see";
  }
}
