package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.colocation.config.Feature;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What one turn has to tell the operator. Nothing in it changes while the node does not. */
final class Findings {
  private static final int MOST_PROBLEMS = 20;

  /** Something that is wrong with one object. */
  record Complaint(String uid, String reason, String message) {}

  private final Map<String, String> states = new TreeMap<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private final Map<Complaint, HasMetadata> complaints = new LinkedHashMap<>();

  void works(Feature feature) {
    states.put(feature.word(), "on");
  }

  void worksInPart(Feature feature, String why) {
    states.put(feature.word(), "partial");
    problems.add("%s works only in part: %s".formatted(feature.word(), why));
  }

  void cannotWork(Feature feature, String why) {
    states.put(feature.word(), "unsupported");
    problems.add("%s has no effect: %s".formatted(feature.word(), why));
  }

  void note(String problem) {
    problems.add(problem);
  }

  void complain(HasMetadata object, String reason, String message) {
    complaints.put(new Complaint(object.getMetadata().getUid(), reason, message), object);
  }

  /** Of each feature that is turned on. */
  Map<String, String> states() {
    return states;
  }

  List<String> problems() {
    return problems.stream().limit(MOST_PROBLEMS).toList();
  }

  Map<Complaint, HasMetadata> complaints() {
    return complaints;
  }
}
