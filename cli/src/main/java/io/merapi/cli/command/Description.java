package io.merapi.cli.command;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Terminal;
import io.merapi.cli.terminal.Times;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A whole job for people to read: indented lines of a title, a tab and a value, as in Volcano. */
final class Description {
  private static final Pattern WORD_START = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])");
  private static final Map<String, String> TITLES =
      Map.of("apiVersion", "API Version", "uid", "UID", "retryCount", "RetryCount");
  private static final List<String> METADATA =
      List.of(
          "generateName", "generation", "resourceVersion", "uid", "ownerReferences", "finalizers");

  /** Maps whose keys are not names of fields. */
  private static final Set<String> VERBATIM =
      Set.of(
          "annotations",
          "controlledResources",
          "labels",
          "matchLabels",
          "nodeSelector",
          "taskStatusCount");

  private static final String EVENT_ROW = "%-15s\t%-40s\t%-30s\t%-40s\t%s\n";

  private final StringBuilder text = new StringBuilder();

  private Description() {}

  static String of(JsonNode job, Times times) {
    JsonNode metadata = job.path("metadata");
    ObjectNode shown =
        Json.object().put("name", Json.name(job)).put("namespace", Json.namespace(job));
    for (String field : List.of("labels", "annotations")) {
      shown.put(field, metadata.path(field).isEmpty() ? "<none>" : metadata.path(field).toString());
    }
    shown.put("apiVersion", Json.text(job, "apiVersion")).put("kind", Json.text(job, "kind"));
    ObjectNode details =
        shown.putObject("metadata").put("creationTimestamp", times.moment(Json.created(job)));
    METADATA.stream()
        .filter(metadata::has)
        .forEach(field -> details.set(field, metadata.get(field)));
    shown.set("spec", job.path("spec"));
    ObjectNode status = shown.putObject("status");
    job.path("status").forEachEntry(status::set);
    status.remove("conditions");
    job.path("status")
        .path("taskStatusCount")
        .forEachEntry((task, counts) ->
            status.withObjectProperty("tasks").put(task, Json.pairs(counts, "phase")));
    if (status.has("tasks")) {
      status.set("taskStatusCount", status.remove("tasks"));
    }
    var description = new Description();
    description.fields(shown, 0, false);
    description.conditions(Json.list(job, "status", "conditions"), times);
    return description.text.toString();
  }

  static String ofEvents(List<JsonNode> events, Times times) {
    if (events.isEmpty()) {
      return "Events: \t<none>\n";
    }
    var text = new StringBuilder("Events:\n");
    text.append(EVENT_ROW.formatted("Type", "Reason", "Age", "From", "Message"));
    text.append(EVENT_ROW.formatted(Collections.nCopies(5, "-------").toArray()));
    for (JsonNode event :
        events.stream().sorted(Comparator.comparing(Description::lastSeen)).toList()) {
      long count = Json.number(event, "count");
      String age = times.age(lastSeen(event));
      if (count > 1) {
        age += " (x%d over %s)".formatted(count, times.age(Json.text(event, "firstTimestamp")));
      }
      String source = Json.text(event, "source", "component");
      text.append(
          EVENT_ROW.formatted(
              Stream.of(
                      Json.text(event, "type"),
                      Json.text(event, "reason"),
                      age,
                      source.isEmpty() ? Json.text(event, "reportingComponent") : source,
                      Json.text(event, "message").strip())
                  .map(Terminal::plain)
                  .toArray()));
    }
    return text.toString();
  }

  private static String lastSeen(JsonNode event) {
    String last = Json.text(event, "lastTimestamp");
    return last.isEmpty() ? Json.created(event) : last;
  }

  private void conditions(List<JsonNode> conditions, Times times) {
    if (!conditions.isEmpty()) {
      line(1, "Conditions:", "");
      line(2, "Status", "TransitionTime");
    }
    for (JsonNode condition : conditions) {
      line(
          2,
          Json.text(condition, "status") + " ",
          times.moment(Json.text(condition, "lastTransitionTime")));
    }
  }

  private void fields(JsonNode object, int depth, boolean verbatim) {
    // The name opens each item of a list, which nothing else sets apart.
    List<String> keys =
        object.propertyNames().stream()
            .sorted(Comparator.comparing(key -> !key.equals("name")))
            .toList();
    int width =
        keys.stream()
            .filter(key -> object.path(key).isEmpty())
            .mapToInt(key -> title(key, verbatim).length())
            .max()
            .orElse(0);
    for (String key : keys) {
      JsonNode value = object.path(key);
      String title = title(key, verbatim);
      if (value.isEmpty()) {
        String padded = title + " ".repeat(width - title.length());
        List<String> lines =
            (value.isContainer() ? value.toString() : Json.text(value)).lines().toList();
        line(depth, padded, lines.isEmpty() ? "" : lines.getFirst());
        lines.stream().skip(1).forEach(rest -> line(depth, " ".repeat(width), rest));
      } else {
        line(depth, title, "");
        nested(value, depth + 1, VERBATIM.contains(key));
      }
    }
  }

  private void nested(JsonNode value, int depth, boolean verbatim) {
    if (value.isObject()) {
      fields(value, depth, verbatim);
    } else if (value.isArray()) {
      value.forEach(item -> nested(item, depth, verbatim));
    } else {
      Json.text(value).lines().forEach(each -> line(depth, each, ""));
    }
  }

  private void line(int depth, String title, String value) {
    text.repeat("  ", depth).append(Terminal.plain(title));
    text.append(value.isEmpty() ? "" : "\t" + Terminal.plain(value)).append('\n');
  }

  private static String title(String key, boolean verbatim) {
    if (verbatim || !key.matches("[a-z][a-zA-Z0-9]*")) {
      return key + ":";
    }
    String words =
        Character.toUpperCase(key.charAt(0)) + WORD_START.matcher(key.substring(1)).replaceAll(" ");
    return TITLES.getOrDefault(key, words) + ":";
  }
}
