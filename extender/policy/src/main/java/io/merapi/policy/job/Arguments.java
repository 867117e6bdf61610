package io.merapi.policy.job;

import java.util.Optional;

/**
 * A plugin's list in {@code spec.plugins}, in which each is {@code --name=value}. A value of the
 * wrong form refuses the job. The job's owner is warned of those that the plugin never asks for.
 */
public interface Arguments {
  /** Any text, so check it before it goes into a file or a shell's command. */
  Optional<String> text(String name);

  boolean flag(String name, boolean byDefault);

  int number(String name, int byDefault, int least, int most);

  default int port(String name, int byDefault) {
    return number(name, byDefault, 1, 65_535);
  }

  /** The task that {@code --ROLE} names, or without that argument the one called ROLE. */
  Optional<JobView.Task> task(String role);

  /** Tells whoever submits the job of something that will not work as they may expect. */
  void warn(String message);
}
