package io.merapi.hub.member;

import io.merapi.api.batch.Job;
import io.merapi.kube.Serialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The copies that have been promised room in a member, and may not have taken it yet. Each question
 * carries them, so no namespace may use up what a question can hold. Not for several threads.
 */
final class Promises {
  private static final int MOST_OF_A_NAMESPACE = 256;
  private static final int MOST_BYTES_OF_A_NAMESPACE = 512 << 10;

  /** With the parts of one more workload, a member still takes a question of this size. */
  private static final int MOST_TOLD = 256;

  private static final int MOST_BYTES_TOLD = 2 << 20;

  private record Promise(Job outline, int bytes) {
    String namespace() {
      return outline.getMetadata().getNamespace();
    }
  }

  private final Map<String, Promise> byPart = new LinkedHashMap<>();

  /** Returns whether it is new. */
  boolean add(String part, Job outline) {
    return byPart.put(part, new Promise(outline, Serialization.shared().asJson(outline).length()))
        == null;
  }

  boolean remove(String part) {
    return byPart.remove(part) != null;
  }

  boolean areTooManyOf(String namespace) {
    List<Promise> own =
        byPart.values().stream().filter(promise -> promise.namespace().equals(namespace)).toList();
    return own.size() >= MOST_OF_A_NAMESPACE
        || own.stream().mapToLong(Promise::bytes).sum() >= MOST_BYTES_OF_A_NAMESPACE;
  }

  /** In their order. If not all can be told, the oldest are left out: they have had most time. */
  List<Job> outlines() {
    List<Job> told = new ArrayList<>();
    Map<String, Integer> bytesOf = new HashMap<>();
    int bytes = 0;
    for (Promise promise : List.copyOf(byPart.values()).reversed()) {
      if (told.size() < MOST_TOLD
          && bytes + promise.bytes() <= MOST_BYTES_TOLD
          && bytesOf.getOrDefault(promise.namespace(), 0) < MOST_BYTES_OF_A_NAMESPACE) {
        told.add(promise.outline());
        bytesOf.merge(promise.namespace(), promise.bytes(), Integer::sum);
        bytes += promise.bytes();
      }
    }
    return told.reversed();
  }
}
