package io.merapi.engine.spec;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pods that a Job is going to make, as its templates have them. They bear on admission alone.
 *
 * @param runs enough for any choice of the minimum, or none if the group is not to be judged so
 * @param minMember with the tasks that start after others, which the PodGroup may not count yet
 * @param obstacle why the group must wait before its pods can be told, or null
 */
public record Blueprint(
    List<Run> runs, int minMember, Map<String, Integer> minTaskMember, @Nullable String obstacle) {
  /** Of a Job whose pods are not known, or need no longer be. */
  public static final Blueprint BLANK = new Blueprint(List.of(), 0, Map.of(), null);

  /** So many like pods. Each has the sample's name, followed by a hyphen and its index. */
  public record Run(PodSpec sample, int count) {}

  /** Each has its name for a uid. */
  public List<PodSpec> pods() {
    Map<String, Integer> counts = new HashMap<>();
    List<PodSpec> pods = new ArrayList<>();
    for (Run run : runs) {
      String stem = run.sample().ref().name();
      int end = counts.merge(stem, run.count(), Integer::sum);
      for (int index = end - run.count(); index < end; index++) {
        pods.add(run.sample().as(stem + "-" + index, stem + "-" + index));
      }
    }
    return pods;
  }
}
