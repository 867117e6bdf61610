package io.merapi.policy.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job, as a plugin sees it. Names of jobs, tasks and hosts hold only lower-case letters, digits,
 * hyphens and dots, and begin with a letter or digit.
 */
public interface JobView {
  String namespace();

  String name();

  List<Task> tasks();

  /** Like pods. */
  interface Task {
    String name();

    int replicas();

    /** The names of its containers, without the init containers. */
    List<String> containers();

    /** The host name that the template gives to all its pods. */
    Optional<String> sharedHostname();

    /** The shared host name, or else the pod's name. */
    String hostname(int index);

    /** The template's, or else the job's name. */
    String subdomain();

    /** How the job's other pods reach this one, given the plugin {@code svc}. */
    default String host(int index) {
      return hostname(index) + "." + subdomain();
    }

    /** Each host once, by index. A job that is not yet admitted may have billions. */
    default Stream<String> hosts() {
      int count = sharedHostname().isPresent() ? Math.min(1, replicas()) : replicas();
      return IntStream.range(0, count).mapToObj(this::host);
    }
  }
}
