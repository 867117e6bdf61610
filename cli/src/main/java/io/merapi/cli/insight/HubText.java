package io.merapi.cli.insight;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Times;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a hub says of its members and its workloads. */
public final class HubText {
  private HubText() {}

  public static String members(List<JsonNode> members, boolean titled) {
    return new Table<JsonNode>()
        .extra("NAME", member -> Json.text(member, "name"))
        .extra("STATE", member -> Json.text(member, "state"))
        .extra("JOBS", member -> Long.toString(Json.number(member, "jobs")))
        .extra("GPUS", member -> gpusIn(member.path("size")))
        .extra("FREE", member -> gpusIn(member.path("free")))
        .extra("FROM", member -> Json.text(member, "registeredBy"))
        .fitted("MESSAGE", 0, member -> Json.text(member, "message"))
        .renderTrimmed(members, titled);
  }

  /** Each is a part of a Dispatch, with its namespace and its workload. */
  public static String parts(
      List<JsonNode> parts, boolean withNamespaces, boolean titled, Times times) {
    var table = new Table<JsonNode>();
    if (withNamespaces) {
      table.extra("NAMESPACE", part -> Json.text(part, "namespace"));
    }
    return table
        .extra("WORKLOAD", part -> Json.text(part, "workload"))
        .extra("PART", part -> Json.text(part, "name"))
        .extra("MEMBER", part -> Json.text(part, "member"))
        .extra("STAGE", HubText::stageOf)
        .extra(
            "PODS",
            part ->
                Long.toString(part.path("replicas").valueStream().mapToLong(Json::number).sum()))
        .extra("SINCE", part -> part.has("since") ? times.age(Json.text(part, "since")) : "")
        .renderTrimmed(parts, titled);
  }

  /** Whether an explanation is a hub's. */
  public static boolean isOfAHub(JsonNode answer) {
    return answer.has("parts");
  }

  public static String explanation(JsonNode answer) {
    List<JsonNode> parts = Json.list(answer, "parts");
    List<JsonNode> members = Json.list(answer, "members");
    JsonNode turn = answer.path("turn");
    boolean isSent = parts.stream().anyMatch(part -> !Json.text(part, "stage").equals("Waiting"));
    String reason = Json.text(answer, "reason");
    boolean waits = turn.isObject() || !reason.isEmpty() || !members.isEmpty();
    Page page =
        new Page(
            "%s %s/%s %s"
                .formatted(
                    Json.text(answer, "kind"),
                    Json.text(answer, "namespace"),
                    Json.text(answer, "name"),
                    isSent
                        ? "has been dispatched."
                        : waits ? "waits at the hub." : "is in no member."));
    page.add("Queue", Page.placeOf(answer, turn.isObject()));
    // What each member lacks follows, and is fresher.
    boolean listsMembers =
        !members.isEmpty() && reason.contains(". " + Json.text(members.getFirst(), "name") + ": ");
    page.add(
        "Reason",
        listsMembers
            ? reason.substring(
                0, reason.indexOf(". " + Json.text(members.getFirst(), "name") + ": "))
            : reason);
    page.add(
        "Members",
        members.stream()
            .map(member -> Json.text(member, "name") + ": " + Json.text(member, "words"))
            .toList());
    page.add("Parts", parts.stream().map(HubText::whereaboutsOf).toList());
    return page.toString();
  }

  private static String whereaboutsOf(JsonNode part) {
    String member = Json.text(part, "member");
    String standing =
        Stream.of("stage", "phase", "reason")
            .map(field -> Json.text(part, field))
            .filter(words -> !words.isEmpty())
            .collect(Collectors.joining(", "));
    return "%s%s: %s"
        .formatted(Json.text(part, "name"), member.isEmpty() ? "" : " in " + member, standing);
  }

  private static String stageOf(JsonNode part) {
    String stage = Json.text(part, "stage");
    if (part.has("stoppedIn") && !stage.equals("Withdrawing")) {
      return Json.text(part, "stoppedIn");
    }
    return part.path("queued").asBoolean(false) && !stage.equals("Withdrawing") ? "Queued" : stage;
  }

  private static String gpusIn(JsonNode amounts) {
    return amounts.isEmpty()
        ? "-"
        : Long.toString(
            amounts
                .propertyStream()
                .filter(amount -> Resources.isWholeGpus(amount.getKey()))
                .mapToLong(amount -> Json.number(amount.getValue()))
                .sum());
  }
}
