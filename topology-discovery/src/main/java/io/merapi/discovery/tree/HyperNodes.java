package io.merapi.discovery.tree;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.api.topology.HyperNodeSpec.ExactMatch;
import io.merapi.api.topology.HyperNodeSpec.Member;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.api.topology.HyperNodeSpec.Selector;
import io.merapi.discovery.graph.Source;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Converts between a tree and its Kubernetes objects. */
public final class HyperNodes {
  /** Volcano's label for a HyperNode that was discovered. */
  public static final String SOURCE_LABEL = "volcano.sh/network-topology-source";

  private HyperNodes() {}

  /** Children come before their parents. */
  public static List<HyperNode> of(Tree tree) {
    return tree.domains().stream().map(HyperNodes::of).toList();
  }

  private static HyperNode of(Domain domain) {
    ObjectMeta metadata = new ObjectMeta();
    metadata.setName(domain.name());
    metadata.getLabels().put(SOURCE_LABEL, domain.source().id());
    if (!domain.deadRails().isEmpty()) {
      metadata.getAnnotations().put(Names.DEAD_RAILS, String.join(",", domain.deadRails()));
    }
    List<Member> members =
        Stream.concat(
                members(MemberType.HYPER_NODE, domain.children()),
                members(MemberType.NODE, domain.nodes()))
            .toList();
    HyperNode hyperNode = new HyperNode();
    hyperNode.setMetadata(metadata);
    hyperNode.setSpec(new HyperNodeSpec(domain.tier(), domain.tierName(), members));
    return hyperNode;
  }

  private static Stream<Member> members(MemberType type, List<String> names) {
    return names.stream()
        .map(name -> new Member(type, new Selector(new ExactMatch(name), null, null)));
  }

  /** The tree of those HyperNodes that carry the label of one of our sources. */
  public static Tree tree(Collection<HyperNode> hyperNodes) {
    return new Tree(hyperNodes.stream().flatMap(hyperNode -> domain(hyperNode).stream()).toList());
  }

  private static Optional<Domain> domain(HyperNode hyperNode) {
    ObjectMeta metadata = hyperNode.getMetadata();
    HyperNodeSpec spec = hyperNode.getSpec();
    String deadRails = metadata.getAnnotations().getOrDefault(Names.DEAD_RAILS, "");
    return Source.find(metadata.getLabels().getOrDefault(SOURCE_LABEL, ""))
        .map(source ->
            new Domain(
                metadata.getName(),
                Math.clamp(spec.tier(), 0, Integer.MAX_VALUE),
                Objects.requireNonNullElse(spec.tierName(), ""),
                source,
                names(spec, MemberType.NODE),
                names(spec, MemberType.HYPER_NODE),
                deadRails.isEmpty() ? List.of() : List.of(deadRails.split(","))));
  }

  private static List<String> names(HyperNodeSpec spec, MemberType type) {
    return spec.members().stream()
        .filter(member -> member.type() == type)
        .flatMap(
            member -> Optional.ofNullable(member.selector()).map(Selector::exactMatch).stream())
        .map(ExactMatch::name)
        .sorted()
        .toList();
  }
}
