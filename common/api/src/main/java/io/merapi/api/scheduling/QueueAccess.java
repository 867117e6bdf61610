package io.merapi.api.scheduling;

import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a queue and those below it. A null list lets anyone in, and an empty one nobody.
 *
 * @param parent the next queue whose lists apply
 */
public record QueueAccess(
    String parent, @Nullable Set<String> namespaces, @Nullable Set<String> priorityClasses) {
  // Annotations on a queue: names, with commas or white space between them.
  public static final String NAMESPACES = "merapi.io/allowed-namespaces";
  public static final String PRIORITY_CLASSES = "merapi.io/allowed-priority-classes";

  public static QueueAccess of(Queue queue) {
    String parent = queue.getSpec().parent();
    boolean isRoot = Queue.ROOT.equals(queue.getMetadata().getName());
    return new QueueAccess(
        isRoot || parent == null || parent.isEmpty() ? Queue.ROOT : parent,
        namesIn(queue, NAMESPACES),
        namesIn(queue, PRIORITY_CLASSES));
  }

  /**
   * What the lists of a queue and of those above it have against a Job or a PodGroup.
   *
   * @param queues finds a queue by its name
   * @param priorityClass null or empty for none, which no list refuses
   */
  public static List<Fault> faults(
      Function<String, Optional<QueueAccess>> queues,
      String queue,
      String namespace,
      @Nullable String priorityClass) {
    List<Fault> faults = new ArrayList<>();
    for (String name : lineage(queues, queue)) {
      QueueAccess access = queues.apply(name).orElse(null);
      if (access == null) {
        continue;
      }
      String subject =
          name.equals(queue)
              ? "queue " + name
              : "queue %s, which is above queue %s,".formatted(name, queue);
      if (excludes(access.namespaces, namespace)) {
        faults.add(refusal("spec.queue", subject, "namespace " + namespace, NAMESPACES));
      }
      if (priorityClass != null
          && !priorityClass.isEmpty()
          && excludes(access.priorityClasses, priorityClass)) {
        faults.add(
            refusal(
                "spec.priorityClassName",
                subject,
                "priority class " + priorityClass,
                PRIORITY_CLASSES));
      }
    }
    return faults;
  }

  /** The root's lists apply also where a parent is missing, or the parents form a cycle. */
  private static Set<String> lineage(Function<String, Optional<QueueAccess>> queues, String queue) {
    Set<String> names = new LinkedHashSet<>();
    String name = queue;
    while (names.add(name)) {
      name = queues.apply(name).map(QueueAccess::parent).orElse(Queue.ROOT);
    }
    names.add(Queue.ROOT);
    return names;
  }

  private static boolean excludes(@Nullable Set<String> list, String name) {
    return list != null && !list.contains(name);
  }

  private static Fault refusal(String path, String subject, String stranger, String annotation) {
    return new Fault(path, "%s does not list %s in %s".formatted(subject, stranger, annotation));
  }

  private static @Nullable Set<String> namesIn(Queue queue, String annotation) {
    String text = Metadata.annotations(queue).get(annotation);
    return text == null
        ? null
        : Stream.of(text.split("[,\\s]+"))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toUnmodifiableSet());
  }
}
