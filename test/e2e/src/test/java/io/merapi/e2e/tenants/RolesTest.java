package io.merapi.e2e.tenants;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.OnSandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSandbox
class RolesTest {
  private static final String JOBS = "jobs.batch.volcano.sh";
  private static final String QUEUES = "queues.scheduling.volcano.sh";
  private static final List<String> KINDS =
      List.of(
          JOBS,
          "cronjobs.batch.volcano.sh",
          "jobflows.flow.volcano.sh",
          "jobtemplates.flow.volcano.sh",
          "podgroups.scheduling.volcano.sh",
          "commands.bus.volcano.sh");

  private final Cluster cluster;

  RolesTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aViewerReadsAndAnEditorWritesButNoQueueOrStatus() {
    Tenant viewer = new Tenant(cluster, "viewer").with("volcano-viewer").onceItMay("get", JOBS);
    Tenant editor =
        new Tenant(cluster, "editor")
            .withEverywhere("volcano-editor")
            .withEverywhere("volcano-queue-viewer")
            .onceItMay("get", JOBS)
            .onceItMay("list", QUEUES);

    assertThat(KINDS)
        .allMatch(kind -> viewer.may("watch", kind) && !viewer.may("create", kind))
        .allMatch(kind -> editor.may("create", kind) && editor.may("delete", kind));
    assertThat(viewer.may("get", "pods/log")).isTrue();
    assertThat(List.of(QUEUES, JOBS + "/status", "pods", "secrets"))
        .noneMatch(resource -> editor.may("patch", resource));
    assertThat(editor.may("get", "secrets")).isFalse();
  }

  @Test
  void theClustersOwnRolesGainThemOnlyOnRequest() {
    // As in an upgrade with --reuse-values from a release that had no such values.
    assertThat(Rendering.text(cluster, "tenants=null", "--include-crds=false"))
        .contains(cluster.namespace() + "-editor")
        .doesNotContain("aggregate-to", "gpu-bypass");

    cluster.create(Rendering.of(cluster, "tenants.aggregateRoles=true", "tenant-roles.yaml"));

    new Tenant(cluster, "admin").with("admin").onceItMay("create", JOBS);
    Tenant viewer = new Tenant(cluster, "viewer").withEverywhere("view");
    assertThat(viewer.onceItMay("get", JOBS).onceItMay("get", QUEUES).may("create", JOBS))
        .isFalse();
  }

  @Test
  void anEditorRunsSuspendsAndViewsAJobWithVcctl(@TempDir Path folder) throws IOException {
    Tenant editor = new Tenant(cluster, "editor").with("volcano-editor").onceItMay("get", JOBS);
    Path kubeconfig = editor.writeKubeconfig(folder);

    vcctl(kubeconfig, "run").succeeded();
    vcctl(kubeconfig, "suspend").succeeded();

    Jobs.named(cluster, "train").awaitPhase(JobPhase.ABORTED);
    cluster.awaitEvent("train", "CommandIssued", "AbortJob");
    assertThat(vcctl(kubeconfig, "view").succeeded()).contains("Aborted", "CommandIssued");
  }

  private Command.Result vcctl(Path kubeconfig, String verb) {
    return Command.run(
        Map.of("KUBECONFIG", kubeconfig.toString()),
        "bin/vcctl",
        "job",
        verb,
        "train",
        "-n",
        cluster.namespace());
  }
}
