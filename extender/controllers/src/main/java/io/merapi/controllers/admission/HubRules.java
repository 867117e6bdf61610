package io.merapi.controllers.admission;

import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.training.HyperJob;
import java.util.List;

/** What admission needs to know in a hub. */
public interface HubRules {
  /**
   * What a HyperJob comes to.
   *
   * @param parts the Jobs that stand for each of its replicatedJobs, or none if it has faults
   */
  record Outline(List<Fault> faults, List<Fault> warnings, List<List<Job>> parts) {}

  Outline outline(HyperJob job, String schedulerName);

  /** Whether a ResourceBinding of Karmada's for such an object waits for its turn. */
  boolean holds(String apiVersion, String kind);
}
