package io.merapi.translate.configuration;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * The arguments of Volcano's {@code extender} plugin.
 *
 * @param urlPrefix with no slash at its end
 * @param ignorable whether a failed call counts as consent
 * @param managedResources the service is asked about pods that name one; if empty, about all
 * @param paths what follows the prefix, for each verb that is in use
 */
public record ExtenderSettings(
    URI urlPrefix,
    Duration timeout,
    boolean ignorable,
    Set<String> managedResources,
    Map<Verb, String> paths) {

  /** What a service can be asked or told. */
  public enum Verb {
    ON_SESSION_OPEN("onSessionOpen"),
    ON_SESSION_CLOSE("onSessionClose"),
    PREDICATE("predicate"),
    PRIORITIZE("prioritize"),
    PREEMPTABLE("preemptable"),
    RECLAIMABLE("reclaimable"),
    QUEUE_OVERUSED("queueOverused"),
    JOB_ENQUEUEABLE("jobEnqueueable"),
    JOB_ENQUEUED("jobEnqueued"),
    JOB_READY("jobReady"),
    ALLOCATE_FUNC("allocateFunc"),
    DEALLOCATE_FUNC("deallocateFunc");

    private final String word;

    Verb(String word) {
      this.word = word;
    }

    /** As Volcano spells it. */
    public String word() {
      return word;
    }
  }

  public boolean uses(Verb verb) {
    return paths.containsKey(verb);
  }

  /** Names the service to tenants, so it leaves out any password or path. */
  public String title() {
    int port = urlPrefix.getPort();
    return "the extender at " + urlPrefix.getHost() + (port < 0 ? "" : ":" + port);
  }
}
