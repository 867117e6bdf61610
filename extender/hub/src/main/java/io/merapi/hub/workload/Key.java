package io.merapi.hub.workload;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.merapi.api.batch.Job;
import io.merapi.api.training.HyperJob;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names a workload. */
public record Key(Kind kind, String namespace, String name) {
  /** Deployments wait in line only under Karmada. */
  public enum Kind {
    JOB(Job.class),
    HYPERJOB(HyperJob.class),
    DEPLOYMENT(Deployment.class);

    private final String apiVersion;
    private final String title;

    Kind(Class<? extends HasMetadata> type) {
      apiVersion = HasMetadata.getApiVersion(type);
      title = HasMetadata.getKind(type);
    }

    public static Optional<Kind> of(@Nullable String apiVersion, @Nullable String title) {
      return Stream.of(values())
          .filter(kind -> kind.apiVersion.equals(apiVersion) && kind.title.equals(title))
          .findFirst();
    }

    public String title() {
      return title;
    }

    private String prefix() {
      return title.toLowerCase(Locale.ROOT) + "-";
    }
  }

  public static Key of(HasMetadata workload) {
    return new Key(
        Kind.of(workload.getApiVersion(), workload.getKind()).orElseThrow(),
        workload.getMetadata().getNamespace(),
        workload.getMetadata().getName());
  }

  /** The reverse of {@link #fullName}. */
  public static Optional<Key> parse(String namespace, String fullName) {
    return Stream.of(Kind.values())
        .filter(kind -> fullName.startsWith(kind.prefix()))
        .findFirst()
        .map(kind -> new Key(kind, namespace, fullName.substring(kind.prefix().length())));
  }

  /** Such as {@code job-train}: the name of its Dispatch, and of its gang. */
  public String fullName() {
    return kind.prefix() + name;
  }

  @Override
  public String toString() {
    return "%s %s/%s".formatted(kind.title, namespace, name);
  }
}
