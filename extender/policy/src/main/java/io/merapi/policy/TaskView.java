package io.merapi.policy;

import java.util.Map;

/** The pods of one gang that have the same task and the same requests. */
public interface TaskView {
  GangView gang();

  /** Their {@code volcano.sh/task-spec}, or empty. */
  String name();

  /** What each requests, which includes 1 of {@code pods}. */
  Map<String, Long> request();
}
