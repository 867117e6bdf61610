package io.merapi.api;

/**
 * One thing that is wrong with an object.
 *
 * @param path such as {@code spec.tasks[1].replicas}
 */
public record Fault(String path, String message) {
  @Override
  public String toString() {
    return path + ": " + message;
  }
}
