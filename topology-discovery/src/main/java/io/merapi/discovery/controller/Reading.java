package io.merapi.discovery.controller;

import io.merapi.discovery.graph.Fabric;
import io.merapi.kube.Failures;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a source has said.
 *
 * @param fabric its last answer that had hosts in it, if it has given one
 * @param takenAt when that was
 * @param failure why its latest answer is of no use, or empty
 */
record Reading(@Nullable Fabric fabric, Instant takenAt, String failure) {
  static final Reading NONE = new Reading(null, Instant.EPOCH, "");

  /** The reading after one more try. */
  Reading next(Callable<Fabric> source) {
    try {
      Fabric answer = source.call();
      return answer.hosts().isEmpty()
          ? failed(
              String.join(
                  "; ",
                  Stream.concat(Stream.of("it found no host"), answer.warnings().stream())
                      .toList()))
          : new Reading(answer, Instant.now(), "");
    } catch (Exception problem) {
      if (problem instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return failed(Failures.describe(problem));
    }
  }

  private Reading failed(String cause) {
    return new Reading(fabric, takenAt, cause);
  }
}
