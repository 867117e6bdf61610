package io.merapi.controllers.flow;

import io.merapi.api.flow.JobFlow;

/** One job of a flow: a step, in a round. A step outside a loop has only the first. */
record Run(String step, int round) {
  String jobName(JobFlow flow) {
    return flow.getMetadata().getName() + "-" + suffix();
  }

  String suffix() {
    return round == 1 ? step : step + "-" + round;
  }
}
