package io.merapi.controllers.flow;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.flow.JobTemplate;
import java.util.Optional;

/** What a flow's plan needs to know of its namespace. */
interface Surroundings {
  Optional<JobTemplate> template(String name);

  Optional<Pod> pod(String name);

  /** Why the call has not succeeded, or empty if it has. It must not block. */
  Optional<String> failureOf(Call call);
}
