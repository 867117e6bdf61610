package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.SchedulerNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A translator, with all that it has said. It starts with the queue and group of our pods. */
final class World {
  final List<Event> events = new ArrayList<>();
  final List<Notice> notices = new ArrayList<>();
  final Translator translator =
      new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, events::add, notices::add);

  World(HasMetadata... objects) {
    put(Manifests.queue("default", ""), Manifests.group("gang", "minMember: 1"));
    put(objects);
  }

  /** Flushes after each object, so that their order shows. */
  World put(HasMetadata... objects) {
    for (HasMetadata object : objects) {
      translator.put(object);
      translator.flush();
    }
    return this;
  }

  World remove(HasMetadata object) {
    translator.remove(object);
    translator.flush();
    return this;
  }

  <T extends Event> List<T> all(Class<T> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  PodSpec lastPod() {
    return all(Event.PutPod.class).getLast().pod();
  }

  GroupSpec lastGroup() {
    return all(Event.PutGroup.class).getLast().group();
  }

  DomainSpec lastDomain() {
    return all(Event.PutDomain.class).getLast().domain();
  }

  List<String> messages() {
    return notices.stream().map(Notice::message).toList();
  }

  /** The nodes that an engine would give to the one waiting pod, with spaces between them. */
  String fittingNodes() {
    Map<String, NodeSpec> nodes = new TreeMap<>();
    all(Event.PutNode.class).forEach(event -> nodes.put(event.node().name(), event.node()));
    List<String> fitting = new ArrayList<>();
    for (String name : nodes.keySet()) {
      Engine engine = new Engine(Timing.DEFAULT);
      events.forEach(engine::apply);
      // The other nodes still count for affinity and spread, but have no room.
      nodes.values().stream()
          .filter(node -> !node.name().equals(name))
          .map(node -> new NodeSpec(node.name(), node.labels(), node.taints(), Resources.NONE))
          .forEach(node -> engine.apply(new Event.PutNode(node)));
      if (engine.decide().stream().anyMatch(Decision.Nominate.class::isInstance)) {
        fitting.add(name);
      }
    }
    return String.join(" ", fitting);
  }

  private static List<List<HasMetadata>> ordersOf(List<HasMetadata> objects) {
    if (objects.isEmpty()) {
      return List.of(List.of());
    }
    List<List<HasMetadata>> orders = new ArrayList<>();
    for (List<HasMetadata> rest : ordersOf(objects.subList(1, objects.size()))) {
      for (int position = 0; position <= rest.size(); position++) {
        List<HasMetadata> order = new ArrayList<>(rest);
        order.add(position, objects.getFirst());
        orders.add(order);
      }
    }
    return orders;
  }

  static List<World> inEveryOrder(HasMetadata... objects) {
    return ordersOf(List.of(objects)).stream()
        .map(order -> new World(order.toArray(HasMetadata[]::new)))
        .toList();
  }
}
