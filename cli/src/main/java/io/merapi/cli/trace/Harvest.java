package io.merapi.cli.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Collects the jobs of a file, and counts the rows that give none. */
final class Harvest {
  private final List<TraceJob> jobs = new ArrayList<>();
  private final Map<String, Integer> unusable = new TreeMap<>();

  void add(TraceJob job) {
    jobs.add(job);
  }

  /** Takes words that can follow "3 rows". */
  void leaveOut(String why) {
    unusable.merge(why, 1, Integer::sum);
  }

  Trace finish(Source source) {
    if (jobs.isEmpty()) {
      throw source.fault(
          unusable.entrySet().stream()
              .map(count -> "; %d rows %s".formatted(count.getValue(), count.getKey()))
              .collect(Collectors.joining("", "it has no usable job", "")));
    }
    return new Trace(jobs, unusable);
  }
}
