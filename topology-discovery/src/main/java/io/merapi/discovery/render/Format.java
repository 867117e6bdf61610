package io.merapi.discovery.render;

import io.merapi.api.topology.HyperNode;
import io.merapi.discovery.tree.Domain;
import io.merapi.discovery.tree.HyperNodes;
import io.merapi.discovery.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** The ways to print a tree. */
enum Format {
  TREE,
  YAML,
  JSON,
  DOT;

  String print(Tree tree) {
    return switch (this) {
      case TREE -> outline(tree);
      case YAML ->
          YAMLMapper.builder()
              .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER)
              .build()
              .writeValueAsString(list(tree));
      case JSON -> list(tree).toPrettyString() + "\n";
      case DOT -> dot(tree);
    };
  }

  static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static JsonNode list(Tree tree) {
    JsonMapper mapper = new JsonMapper();
    ObjectNode list = mapper.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    ArrayNode items = list.putArray("items");
    for (HyperNode hyperNode : HyperNodes.of(tree)) {
      items.add(mapper.<ObjectNode>valueToTree(hyperNode).without("status"));
    }
    return list;
  }

  private static String outline(Tree tree) {
    Map<String, Domain> domains = new LinkedHashMap<>();
    tree.domains().forEach(domain -> domains.put(domain.name(), domain));
    Set<String> children =
        tree.domains().stream()
            .flatMap(domain -> domain.children().stream())
            .collect(Collectors.toSet());
    Outline outline = new Outline(domains, tree.nodesUnder(), new StringBuilder());
    domains.keySet().stream()
        .filter(name -> !children.contains(name))
        .forEach(root -> outline.add(root, ""));
    return outline.text().toString();
  }

  private record Outline(
      Map<String, Domain> domains, Map<String, Set<String>> nodesUnder, StringBuilder text) {
    void add(String name, String indent) {
      Domain domain = Objects.requireNonNull(domains.get(name));
      int hosts = nodesUnder.getOrDefault(name, Set.of()).size();
      text.append(
          "%s%s (tier %d, %s, %s)\n"
              .formatted(indent, name, domain.tier(), domain.tierName(), count(hosts, "host")));
      for (String node : domain.nodes()) {
        text.append(
            indent + "  " + node + (domain.deadRails().contains(node) ? " (dead rail)\n" : "\n"));
      }
      domain.children().forEach(child -> add(child, indent + "  "));
    }
  }

  /** A domain and a node may have the same name, so their ids say which they are. */
  private static String dot(Tree tree) {
    StringBuilder text = new StringBuilder("digraph topology {\n  rankdir=LR;\n");
    for (Domain domain : tree.domains()) {
      String id = "\"hypernode/" + domain.name() + "\"";
      text.append(
          "  %s [shape=box, label=\"%s\\ntier %d\"];\n"
              .formatted(id, domain.name(), domain.tier()));
      domain
          .children()
          .forEach(child -> text.append("  %s -> \"hypernode/%s\";\n".formatted(id, child)));
      domain.nodes().forEach(node -> text.append("  %s -> \"%s\";\n".formatted(id, node)));
      domain.deadRails().forEach(node -> text.append("  \"%s\" [color=red];\n".formatted(node)));
    }
    return text.append("}\n").toString();
  }
}
