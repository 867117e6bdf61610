package io.merapi.server.load;

import io.merapi.engine.spec.MeasuredLoad;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One monitoring system. Used by one thread. */
interface Source {
  /** How many nodes one call may ask about. */
  int batchSize();

  /**
   * The loads that it has of these nodes, in whatever state they came.
   *
   * @param now in milliseconds, from which the age of a sample is taken off
   */
  Map<String, MeasuredLoad> read(List<String> nodes, long now)
      throws IOException, InterruptedException;
}
