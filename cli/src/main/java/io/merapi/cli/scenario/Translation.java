package io.merapi.cli.scenario;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.SchedulerNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.translate.Notice;
import io.merapi.translate.Translator;
import io.merapi.translate.claim.DeviceClaims;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts objects through the translator, and keeps the last that it has said of each. */
final class Translation {
  private static final List<Class<? extends HasMetadata>> ORDER =
      Stream.concat(DeviceClaims.KINDS.stream(), Translator.KINDS.stream()).toList();

  private final Map<String, NodeSpec> nodes = new LinkedHashMap<>();
  private final Map<String, PodSpec> pods = new LinkedHashMap<>();
  private final Map<GroupRef, Event.PutGroup> groups = new LinkedHashMap<>();
  private final List<Event> others = new ArrayList<>();
  private final Translator translator;

  Translation(List<String> schedulerNames, Consumer<Notice> notices) {
    translator =
        new Translator(
            new SchedulerNames(schedulerNames, null), VgpuResources.DEFAULT, this::take, notices);
    translator.followClaims(true);
  }

  static List<Class<? extends HasMetadata>> kinds() {
    return ORDER;
  }

  /** One that cannot be read is handed to the last argument, and stops no other. */
  void putAll(
      List<? extends HasMetadata> objects, BiConsumer<HasMetadata, RuntimeException> unreadable) {
    for (HasMetadata object :
        objects.stream()
            .sorted(Comparator.comparingInt(each -> ORDER.indexOf(each.getClass())))
            .toList()) {
      try {
        translator.put(object);
      } catch (RuntimeException failure) {
        unreadable.accept(object, failure);
      }
    }
    translator.flush();
  }

  void put(HasMetadata object) {
    translator.put(object);
  }

  /** Describes a pod that is then taken away again. */
  PodSpec describe(Pod pod) {
    translator.put(pod);
    translator.flush();
    PodSpec spec = Objects.requireNonNull(pods.get(pod.getMetadata().getUid()));
    translator.remove(pod);
    return spec;
  }

  Collection<NodeSpec> nodes() {
    return nodes.values();
  }

  Collection<PodSpec> pods() {
    return pods.values();
  }

  Collection<Event.PutGroup> groups() {
    return groups.values();
  }

  /** All but the groups and their members. */
  List<Event> setting() {
    List<Event> setting = new ArrayList<>();
    nodes.values().forEach(node -> setting.add(new Event.PutNode(node)));
    setting.addAll(others);
    pods.values().stream()
        .filter(pod -> pod.membership() == null)
        .forEach(pod -> setting.add(new Event.PutPod(pod)));
    return setting;
  }

  private void take(Event event) {
    switch (event) {
      case Event.PutNode(NodeSpec node) -> nodes.put(node.name(), node);
      case Event.PutPod(PodSpec pod) -> pods.put(pod.ref().uid(), pod);
      case Event.RemovePod(String uid) -> pods.remove(uid);
      case Event.PutGroup put -> groups.put(put.group().ref(), put);
      default -> others.add(event);
    }
  }
}
