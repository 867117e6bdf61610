package io.merapi.server;

import io.merapi.api.Lane;
import io.merapi.api.SchedulerNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.admission.Admission;
import io.merapi.controllers.admission.QueueSafeguards;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.engine.time.Timing;
import io.merapi.hub.Hub;
import io.merapi.kube.StartupException;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.Tls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The extender's flags. */
final class Options {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description = "Plan the pods with this schedulerName. Repeatable. Default: volcano.")
  private Set<String> schedulerNames = new LinkedHashSet<>(Set.of("volcano"));

  @Option(
      names = "--direct-scheduler-name",
      paramLabel = "NAME",
      description =
          "Bind the pods with this schedulerName without kube-scheduler. Empty for none. Default: agent-scheduler beside volcano, or else the first name with -direct.")
  private @Nullable String directName;

  @Option(
      names = "--direct-by-default",
      description = "Have the webhook send all pods that allow it down the direct lane.")
  private boolean isDirectByDefault;

  @Option(
      names = "--shadow",
      description = "Write nothing to the cluster, and log what Merapi would do.")
  boolean shadow;

  @Option(
      names = "--scheduler-conf",
      paramLabel = "FILE",
      description = "Volcano's scheduler configuration, reloaded when it changes.")
  @Nullable Path configurationFile;

  @Option(
      names = "--scheduler-conf-configmap",
      paramLabel = "NAMESPACE/NAME",
      description = "The same, from a ConfigMap's key volcano-scheduler.conf.")
  @Nullable String configMap;

  @Option(
      names = "--sharding-configmap",
      paramLabel = "NAMESPACE/NAME",
      description = "The shards' modes, policies and scores, reloaded when they change.")
  @Nullable String shardingConfigMap;

  @Option(
      names = "--usage-configmap",
      paramLabel = "NAMESPACE/NAME",
      description = "Where to keep past usage, for fairShare.halfLife. It is created when needed.")
  @Nullable String usageConfigMap;

  @Option(
      names = "--device-configmap",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Volcano's device ConfigMap, read at start for the names of the vGPU resources.")
  @Nullable String deviceConfigMap;

  @Option(
      names = "--policy-path",
      paramLabel = "PATH",
      description = "A jar with third-party policies, or a folder of such jars. Repeatable.")
  List<Path> policyPaths = new ArrayList<>();

  @Option(
      names = "--workloads",
      arity = "1",
      paramLabel = "true|false",
      description =
          "Run Volcano's Jobs, CronJobs and JobFlows. Turn it off where Volcano's controllers do. Default: true.")
  boolean workloads = true;

  @Option(
      names = "--job-plugin-path",
      paramLabel = "PATH",
      description = "A jar with third-party job plugins, or a folder of such jars. Repeatable.")
  List<Path> jobPluginPaths = new ArrayList<>();

  @Option(
      names = "--admission-conf-configmap",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Volcano's admission configuration, from a ConfigMap's key volcano-admission.conf.")
  @Nullable String admissionConfigMap;

  @Option(
      names = "--max-queue-depth",
      paramLabel = "LEVELS",
      description = "Refuse a queue that lies deeper below root. Default: ${DEFAULT-VALUE}.")
  int maxQueueDepth = 5;

  @Option(
      names = "--enable-root-queue-protection",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Refuse changes to root's capability, deserved and guarantee. Default: true.")
  boolean protectsRootQueue = true;

  @Option(
      names = "--enable-queue-allocated-pods-check",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Refuse to delete a queue that has pods on nodes. Default: false.")
  boolean keepsBusyQueues;

  @Option(
      names = "--bind-timeout",
      paramLabel = "DURATION",
      description = "The base time for a gang's pods to reach bind. Default: 30s.")
  Duration bindTimeout = Duration.ofMillis(Timing.DEFAULT.bindTimeout());

  @Option(
      names = "--extender-address",
      paramLabel = "HOST:PORT",
      description =
          "Where kube-scheduler calls. Loopback only, unless the next three are given. Default: ${DEFAULT-VALUE}.")
  Address extenderAddress = new Address("127.0.0.1", 8888);

  @Option(
      names = "--extender-tls-cert",
      paramLabel = "FILE",
      description = "Its certificate, in PEM.")
  @Nullable Path extenderCertificate;

  @Option(names = "--extender-tls-key", paramLabel = "FILE", description = "Its key, in PEM.")
  @Nullable Path extenderKey;

  @Option(
      names = "--extender-client-ca",
      paramLabel = "FILE",
      description = "The authority that must have signed every caller's certificate.")
  @Nullable Path extenderClientAuthority;

  @Option(
      names = "--sidecar-address",
      paramLabel = "HOST:PORT",
      description = "A further place for a kube-scheduler to call, on loopback and without TLS.")
  @Nullable Address sidecarAddress;

  @Option(
      names = "--webhook-address",
      paramLabel = "HOST:PORT",
      description =
          "Where the API server calls the webhooks, which need a certificate. Default: ${DEFAULT-VALUE}.")
  Address webhookAddress = new Address("0.0.0.0", 8443);

  @Mixin final CertificateOptions certificates = new CertificateOptions();

  @Option(
      names = "--metrics-address",
      paramLabel = "HOST:PORT",
      description = "Serves /metrics. Default: ${DEFAULT-VALUE}.")
  Address metricsAddress = new Address("0.0.0.0", 8080);

  @Option(
      names = "--health-address",
      paramLabel = "HOST:PORT",
      description = "Serves /healthz and /readyz. Default: ${DEFAULT-VALUE}.")
  Address healthAddress = new Address("0.0.0.0", 11251);

  @Mixin final DashboardOptions dashboard = new DashboardOptions();

  @Mixin final HubOptions hub = new HubOptions();

  @Mixin final ReplicaOptions replicas = new ReplicaOptions();

  /** Throws a {@link StartupException} for flags that do not go together. */
  void validate() {
    certificates.validate();
    hub.validate(shadow, workloads);
    dashboard.validate(certificates.servesWebhooks());
    replicas.validate(certificates.keeper().isPresent());
    require(
        !shadow
            || (replicas.isAlone()
                && certificates.isEmpty()
                && dashboard.isEmpty()
                && extenderCertificate == null
                && sidecarAddress == null),
        "--shadow takes no lease, and serves no webhook or verb, and no dashboard: leave out their flags");
    require(
        schedulerNames.stream().allMatch(name -> name.matches("[^,\\s]+")),
        "--scheduler-name takes one name, such as volcano; repeat the flag for more");
    require(
        directName == null
            || (directName.matches("[^,\\s]*") && !schedulerNames.contains(directName)),
        "--direct-scheduler-name takes one name, which is no --scheduler-name");
    require(
        !isDirectByDefault || schedulerNames().direct() != null,
        "--direct-by-default needs a --direct-scheduler-name");
    require(
        (extenderCertificate == null) == (extenderKey == null),
        "give both --extender-tls-cert and --extender-tls-key, or neither");
    require(
        sidecarAddress == null || sidecarAddress.isLoopback(),
        "--sidecar-address must be on loopback, as whoever reaches it can bind pods");
    require(
        extenderClientAuthority == null || extenderCertificate != null,
        "--extender-client-ca needs --extender-tls-cert and --extender-tls-key");
    require(
        extenderAddress.isLoopback() || extenderClientAuthority != null,
        "--extender-address %s is not on loopback, and whoever reaches it can bind pods: require client certificates with --extender-client-ca"
            .formatted(extenderAddress));
    require(
        configurationFile == null || configMap == null,
        "give --scheduler-conf or --scheduler-conf-configmap, not both");
    requireKey("--scheduler-conf-configmap", configMap);
    requireKey("--sharding-configmap", shardingConfigMap);
    requireKey("--usage-configmap", usageConfigMap);
    requireKey("--device-configmap", deviceConfigMap);
    requireKey("--admission-conf-configmap", admissionConfigMap);
    require(maxQueueDepth >= 1, "--max-queue-depth must be at least 1");
    require(
        configurationFile == null || Files.isRegularFile(configurationFile),
        "--scheduler-conf %s is not a file".formatted(configurationFile));
    require(
        bindTimeout.toSeconds() >= 1 && bindTimeout.toMillis() <= Timing.LONGEST_BIND_TIMEOUT,
        "--bind-timeout must be from 1s to 14m");
  }

  SchedulerNames schedulerNames() {
    List<String> extender = List.copyOf(schedulerNames);
    return directName == null
        ? SchedulerNames.withUsualDirectLane(extender)
        : new SchedulerNames(extender, directName.isEmpty() ? null : directName);
  }

  Admission.Settings admission(VgpuResources vgpu, @Nullable JobPlugins jobPlugins) {
    return new Admission.Settings(
        schedulerNames(),
        isDirectByDefault ? Lane.DIRECT : Lane.EXTENDER,
        vgpu,
        new QueueSafeguards(maxQueueDepth, protectsRootQueue, keepsBusyQueues),
        admissionConfigMap,
        jobPlugins,
        hub.isOn ? Hub.rules(hub.isUnderKarmada) : null);
  }

  @Nullable Tls extenderTls() {
    return extenderCertificate == null || extenderKey == null
        ? null
        : new Tls(extenderCertificate, extenderKey, extenderClientAuthority);
  }

  static void requireKey(String flag, @Nullable String value) {
    require(value == null || value.matches("[^/]+/[^/]+"), flag + " must be NAMESPACE/NAME");
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new StartupException(otherwise);
    }
  }
}
