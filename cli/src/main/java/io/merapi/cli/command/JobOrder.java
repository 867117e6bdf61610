package io.merapi.cli.command;

import io.merapi.api.batch.JobAction;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import tools.jackson.databind.JsonNode;

/**
 * Has the controller suspend or resume a job. Like Volcano's, it prints nothing and does not wait.
 */
final class JobOrder extends NamedAction {
  private final JobAction action;

  JobOrder(JobAction action) {
    super(Kind.JOB);
    this.action = action;
  }

  @Override
  Exit run(Session session) {
    JsonNode job = fetch(session);
    if (Jobs.isFinished(job)) {
      session.terminal().warn("this has no effect, as " + Jobs.state(job));
    } else {
      session.command(action.toString(), job, Json.namespace(job));
    }
    return Exit.DONE;
  }
}
