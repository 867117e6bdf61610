package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** How a search for members ended. */
sealed interface Outcome {
  /** With all the workload's parts. Those that have just got a member are of attempt 0. */
  record Placed(List<Part> parts) implements Outcome {}

  /**
   * No way was found.
   *
   * @param lacks what each member said
   */
  record Refused(String summary, SortedMap<String, String> lacks) implements Outcome {
    String message() {
      return lacks.isEmpty()
          ? summary
          : lacks.entrySet().stream()
              .map(lack -> lack.getKey() + ": " + lack.getValue())
              .collect(Collectors.joining(". ", summary + ". ", ""));
    }
  }
}
