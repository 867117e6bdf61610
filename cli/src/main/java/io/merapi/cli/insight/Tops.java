package io.merapi.cli.insight;

import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The tables of an overview's queues, nodes and GPUs. */
public final class Tops {
  private static final int JOBS_SHOWN = 4;
  private static final int GAP = 3;

  /** A card, or all of a node's whole GPUs. */
  private record Gpu(
      JsonNode node, String name, String model, String used, String state, List<String> jobs) {}

  private final JsonNode overview;

  public Tops(JsonNode overview) {
    this.overview = overview;
  }

  public String queues(boolean titled) {
    Table<Forest.Row> table =
        new Table<Forest.Row>()
            .fitted("QUEUE", GAP, Forest.Row::indentedName)
            .fitted("WEIGHT", GAP, row -> Json.number(row.item(), "weight"))
            .fitted("GPUS", GAP, row -> Figures.of(Figures.at(row.item(), "gpus")))
            .extra("DESERVED", row -> ofWholeGpus(row.item(), "deserved"))
            .extra("LIMIT", row -> ofWholeGpus(row.item(), "limit"))
            .fitted("CPU", GAP, row -> Figures.of(allocated(row.item(), "cpu")))
            .fitted("MEMORY", GAP, row -> Figures.gibibytes(allocated(row.item(), "memory")))
            .fitted(
                "OF-SHARE",
                GAP,
                row -> Math.round(100 * Math.min(99.99, Figures.at(row.item(), "share"))) + "%")
            .fitted("RUNNING", GAP, row -> Json.number(row.item(), "running"))
            .fitted("WAITING", 0, row -> Json.number(row.item(), "waiting"));
    return table.renderTrimmed(Forest.of(Json.list(overview, "queues")), titled);
  }

  public String nodes(boolean titled) {
    return new Table<JsonNode>()
        .fitted("NODE", GAP, node -> Json.text(node, "name"))
        .extra("HYPERNODE", node -> Json.text(node, "hyperNode"))
        .fitted("STATE", GAP, Tops::stateOf)
        .fitted(
            "GPUS",
            GAP,
            node -> Figures.part(Figures.at(node, "gpusUsed"), Figures.at(node, "gpus")))
        .fitted(
            "CPU", GAP, node -> Figures.part(Figures.at(node, "cpuUsed"), Figures.at(node, "cpu")))
        .fitted(
            "MEMORY",
            GAP,
            node ->
                Figures.gibibytes(Figures.at(node, "memoryUsed"))
                    + "/"
                    + Figures.gibibytes(Figures.at(node, "memory")))
        .fitted("PODS", 0, node -> Json.number(node, "pods"))
        .renderTrimmed(Json.list(overview, "nodes"), titled);
  }

  public String gpus(boolean titled) {
    return new Table<Gpu>()
        .fitted("NODE", GAP, gpu -> Json.text(gpu.node(), "name"))
        .fitted("GPU", GAP, Gpu::name)
        .extra("MODEL", Gpu::model)
        .fitted("USED", GAP, Gpu::used)
        .fitted("STATE", GAP, Gpu::state)
        .fitted(
            "JOBS", 0, gpu -> gpu.jobs().isEmpty() ? "<none>" : Figures.few(gpu.jobs(), JOBS_SHOWN))
        .renderTrimmed(
            Json.list(overview, "nodes").stream().flatMap(this::gpusOf).toList(), titled);
  }

  /** The HyperNodes as a tree with their totals, and perhaps with their nodes. */
  public String topology(boolean withNodes, boolean titled) {
    List<JsonNode> items = new ArrayList<>(Json.list(overview, "hyperNodes"));
    Map<String, String> parents = new HashMap<>();
    items.forEach(item -> parents.put(Json.text(item, "name"), Json.text(item, "parent")));
    Map<String, List<JsonNode>> members = new HashMap<>();
    for (JsonNode node : Json.list(overview, "nodes")) {
      String above = Json.text(node, "hyperNode");
      if (withNodes || above.isEmpty()) {
        items.add(
            Json.object()
                .put("name", Json.text(node, "name"))
                .put("parent", above)
                .set("node", node));
      }
      for (String name = above; !name.isEmpty(); name = parents.getOrDefault(name, "")) {
        members.computeIfAbsent(name, _ -> new ArrayList<>()).add(node);
      }
    }
    Function<Forest.Row, List<JsonNode>> nodes =
        row ->
            row.item().has("node")
                ? List.of(row.item().path("node"))
                : members.getOrDefault(Json.text(row.item(), "name"), List.of());
    return new Table<Forest.Row>()
        .fitted("NAME", GAP, Forest.Row::indentedName)
        .fitted("TIER", GAP, row -> row.item().has("node") ? "node" : Json.text(row.item(), "tier"))
        .fitted("NODES", GAP, row -> nodes.apply(row).size())
        .fitted("IDLE", GAP, row -> nodes.apply(row).stream().filter(Tops::isIdle).count())
        .fitted(
            "GPUS",
            GAP,
            row -> Figures.part(sum(nodes.apply(row), "gpusUsed"), sum(nodes.apply(row), "gpus")))
        .fitted("JOBS", 0, row -> jobsOn(nodes.apply(row)))
        .renderTrimmed(Forest.of(items), titled);
  }

  private Stream<Gpu> gpusOf(JsonNode node) {
    List<JsonNode> cards = Json.list(node, "cards");
    List<JsonNode> holders = Json.list(node, "whole");
    double whole = Figures.at(node, "gpus") - cards.size();
    List<String> jobs =
        holders.stream()
            .map(each -> "%s (%s)".formatted(jobOf(each), Figures.of(Figures.at(each, "gpus"))))
            .toList();
    Gpu all =
        new Gpu(
            node,
            "whole",
            Json.text(node, "model"),
            Figures.part(sum(holders, "gpus"), whole),
            stateOf(node),
            jobs);
    return Stream.concat(
        Stream.of(all).filter(_ -> whole > 0), cards.stream().map(card -> gpuOf(node, card)));
  }

  private Gpu gpuOf(JsonNode node, JsonNode card) {
    List<JsonNode> shares = Json.list(card, "shares");
    return new Gpu(
        node,
        Json.text(card, "uuid"),
        Json.text(card, "model"),
        Figures.part(sum(shares, "memory"), Figures.at(card, "memory")) + "Mi",
        card.path("healthy").asBoolean(true) ? stateOf(node) : "Sick",
        shares.stream()
            .map(share ->
                "%s (%s)"
                    .formatted(
                        jobOf(share),
                        share.hasNonNull("profile")
                            ? Json.text(share, "profile")
                            : Json.number(share, "memory") + "Mi"))
            .toList());
  }

  private String jobsOn(List<JsonNode> nodes) {
    List<String> jobs =
        nodes.stream()
            .flatMap(node ->
                Stream.concat(
                    Json.list(node, "whole").stream(),
                    Json.list(node, "cards").stream()
                        .flatMap(card -> Json.list(card, "shares").stream())))
            .map(this::jobOf)
            .distinct()
            .sorted()
            .toList();
    return jobs.isEmpty() ? "<none>" : Figures.few(jobs, JOBS_SHOWN);
  }

  private String jobOf(JsonNode holder) {
    JsonNode job = overview.path("jobs").path(holder.path("job").asInt(-1));
    return holder.hasNonNull("job")
        ? Json.text(job, "namespace") + "/" + Json.text(job, "name")
        : "<other>";
  }

  private static boolean isIdle(JsonNode node) {
    return node.path("inService").asBoolean(true)
        && Figures.at(node, "gpus") > 0
        && Figures.at(node, "gpusUsed") == 0;
  }

  private static String stateOf(JsonNode node) {
    if (!node.path("inService").asBoolean(true)) {
      return "OutOfService";
    }
    return node.path("reserved").asBoolean(false) ? "Reserved" : "Ready";
  }

  private static double sum(List<JsonNode> items, String field) {
    return items.stream().mapToDouble(item -> Figures.at(item, field)).sum();
  }

  private static double allocated(JsonNode queue, String resource) {
    return sum(
        Json.list(queue, "resources").stream()
            .filter(each -> Json.text(each, "name").equals(resource))
            .toList(),
        "allocated");
  }

  /** Empty if it has no such figure. */
  private static String ofWholeGpus(JsonNode queue, String field) {
    List<JsonNode> amounts =
        Json.list(queue, "resources").stream()
            .filter(
                each -> Resources.isWholeGpus(Json.text(each, "name")) && each.hasNonNull(field))
            .toList();
    return amounts.isEmpty() ? "" : Figures.of(sum(amounts, field));
  }
}
