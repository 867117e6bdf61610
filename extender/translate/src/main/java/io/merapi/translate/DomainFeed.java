package io.merapi.translate;

import com.google.re2j.Pattern;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.Selector;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.NodeSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the selectors of HyperNodes to node names, and keeps them so as nodes come and go. */
final class DomainFeed {
  private final Consumer<Event> events;
  private final Map<String, NodeSpec> nodes = new HashMap<>();
  private final Map<String, Resolution> resolutions = new HashMap<>();
  private final Set<String> changed = new LinkedHashSet<>();

  DomainFeed(Consumer<Event> events) {
    this.events = events;
  }

  /** Leaves room for the whole cluster's tier above the highest. */
  static int clampTier(long tier) {
    return Math.clamp(tier, 0, Integer.MAX_VALUE - 1);
  }

  void put(HyperNode hyperNode) {
    String name = hyperNode.getMetadata().getName();
    Resolution known = resolutions.get(name);
    if (known == null
        || !known.spec.equals(hyperNode.getSpec())
        || !known.deadRails.equals(deadRailsOf(hyperNode))) {
      Resolution resolution = new Resolution(hyperNode);
      if (!resolution.matchers.isEmpty()) {
        nodes.forEach(resolution::consider);
      }
      resolutions.put(name, resolution);
      changed.add(name);
    }
  }

  void remove(String name) {
    resolutions.remove(name);
    changed.remove(name);
    events.accept(new Event.RemoveDomain(name));
  }

  /** Notes a node; with no spec, its removal. */
  void describeNode(String name, @Nullable NodeSpec node) {
    NodeSpec old = node == null ? nodes.remove(name) : nodes.put(name, node);
    if (old == null || node == null || !old.labels().equals(node.labels())) {
      resolutions.forEach((domain, resolution) -> {
        if (!resolution.matchers.isEmpty() && resolution.consider(name, node)) {
          changed.add(domain);
        }
      });
    }
  }

  /** Describes each changed HyperNode once, however many of its nodes have changed. */
  void flush() {
    changed.forEach(name ->
        events.accept(
            new Event.PutDomain(Objects.requireNonNull(resolutions.get(name)).describe(name))));
    changed.clear();
  }

  private static Set<String> deadRailsOf(HyperNode hyperNode) {
    return Metadata.annotation(hyperNode, Names.DEAD_RAILS).stream()
        .flatMap(names -> Stream.of(names.split("[,\\s]+", -1)))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toSet());
  }

  private static final class Resolution {
    final HyperNodeSpec spec;
    final Set<String> deadRails;
    final List<Predicate<NodeSpec>> matchers = new ArrayList<>();
    private final long createdAt;
    private final Set<String> namedNodes = new HashSet<>();
    private final Set<String> matchedNodes = new HashSet<>();
    private final Set<String> children = new HashSet<>();
    private final List<String> faults = new ArrayList<>();

    Resolution(HyperNode hyperNode) {
      spec = hyperNode.getSpec();
      deadRails = deadRailsOf(hyperNode);
      createdAt = Timestamps.createdAt(hyperNode);
      NamePatterns patterns = new NamePatterns();
      for (int index = 0; index < spec.members().size(); index++) {
        try {
          add(spec.members().get(index), patterns);
        } catch (IllegalArgumentException fault) {
          faults.add("spec.members[%d] is ignored: %s".formatted(index, fault.getMessage()));
        }
      }
    }

    /** Returns whether the node joined or left. */
    boolean consider(String name, @Nullable NodeSpec node) {
      boolean matches = node != null && matchers.stream().anyMatch(matcher -> matcher.test(node));
      return matches ? matchedNodes.add(name) : matchedNodes.remove(name);
    }

    DomainSpec describe(String name) {
      Set<String> members = new HashSet<>(namedNodes);
      members.addAll(matchedNodes);
      return new DomainSpec(
          name,
          createdAt,
          clampTier(spec.tier()),
          Objects.requireNonNullElse(spec.tierName(), ""),
          members,
          children,
          deadRails,
          faults);
    }

    /** Throws an {@link IllegalArgumentException} that says why a member is of no use. */
    private void add(HyperNodeSpec.Member member, NamePatterns patterns) {
      HyperNodeSpec.Selector selector = member.selector();
      if (selector == null || member.type() == null) {
        throw new IllegalArgumentException("it needs a selector, and the type Node or HyperNode");
      }
      boolean isNode = member.type() == HyperNodeSpec.MemberType.NODE;
      if (selector.exactMatch() != null) {
        (isNode ? namedNodes : children).add(required(selector.exactMatch().name(), "name"));
      } else if (!isNode) {
        throw new IllegalArgumentException("a member of type HyperNode must use exactMatch");
      } else if (selector.regexMatch() != null) {
        Pattern pattern = patterns.compile(required(selector.regexMatch().pattern(), "pattern"));
        matchers.add(node -> pattern.matcher(node.name()).find());
      } else if (selector.labelMatch() != null) {
        addLabels(Selector.of(selector.labelMatch()));
      } else {
        throw new IllegalArgumentException("it needs exactMatch, regexMatch or labelMatch");
      }
    }

    private void addLabels(Selector labels) {
      // Kubernetes would read it as every node, and Volcano reads it as none.
      if (labels.isEmpty()) {
        throw new IllegalArgumentException("its labelMatch is empty");
      }
      labels.checkAsLabelSelector();
      matchers.add(node -> labels.test(node.labels()));
    }

    private static String required(@Nullable String text, String field) {
      if (text == null || text.isEmpty()) {
        throw new IllegalArgumentException("its selector has no " + field);
      }
      return text;
    }
  }
}
