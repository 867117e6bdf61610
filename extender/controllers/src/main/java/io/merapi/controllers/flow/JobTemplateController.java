package io.merapi.controllers.flow;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.flow.FlowNames;
import io.merapi.api.flow.JobTemplate;
import io.merapi.api.flow.JobTemplateStatus;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists in each JobTemplate's status the jobs that were made from it. */
public final class JobTemplateController implements Controller {
  /** So that the jobs of many flows are one write. */
  private static final Duration PACE = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final Watch<JobTemplate> templates;
  private final Map<String, Set<String>> jobsByTemplate = new HashMap<>();
  private final WorkQueue<String> work = new WorkQueue<>("jobtemplates", this::handle);

  private JobTemplateController(Facilities facilities) {
    client = facilities.client();
    templates = facilities.watches().of(JobTemplate.class);
    templates.listen(
        (before, after) -> work.addAfter(Watch.key(requireNonNullElse(after, before)), PACE));
    facilities.watches().of(Job.class).listen(this::jobChanged);
  }

  public static Controller of(Facilities facilities) {
    return Deferred.of(
        facilities,
        "JobTemplates",
        List.of(JobTemplate.class, Job.class),
        () -> new JobTemplateController(facilities));
  }

  @Override
  public void start() {
    work.start(2);
  }

  @Override
  public void close() {
    work.close();
  }

  private synchronized void jobChanged(@Nullable Job before, @Nullable Job after) {
    Optional<String> former = templateOf(before);
    Optional<String> present = templateOf(after);
    if (former.equals(present)) {
      return;
    }
    String name = requireNonNullElse(after, before).getMetadata().getName();
    former.ifPresent(key ->
        jobsByTemplate.computeIfPresent(
            key,
            (_, names) -> {
              names.remove(name);
              return names.isEmpty() ? null : names;
            }));
    present.ifPresent(key -> jobsByTemplate.computeIfAbsent(key, _ -> new TreeSet<>()).add(name));
    Stream.concat(former.stream(), present.stream()).forEach(key -> work.addAfter(key, PACE));
  }

  private static Optional<String> templateOf(@Nullable Job job) {
    if (job == null) {
      return Optional.empty();
    }
    String namespace = job.getMetadata().getNamespace();
    return Metadata.annotation(job, FlowNames.CREATED_BY_TEMPLATE)
        .filter(value -> value.startsWith(namespace + "."))
        .map(value -> Watch.key(namespace, value.substring(namespace.length() + 1)));
  }

  private synchronized JobTemplateStatus statusOf(String key) {
    return new JobTemplateStatus(List.copyOf(jobsByTemplate.getOrDefault(key, Set.of())));
  }

  private void handle(String key) {
    JobTemplateStatus status = statusOf(key);
    try {
      templates
          .get(key)
          .filter(template -> !template.getStatus().equals(status))
          .ifPresent(template ->
              MergePatch.of(template)
                  .ifUnchanged()
                  .change(template.getStatus(), status, "status")
                  .applyToStatus(client));
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
