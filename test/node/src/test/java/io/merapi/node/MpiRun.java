package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Jobs;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the plugins' examples on a real kubelet with cluster DNS, for {@code make test-mpi}. */
class MpiRun {
  private static final String IMAGE = "merapi/mpi:test";

  /** In place of PyTorch, which is not in the image: the ranks meet where the variables say. */
  private static final String RENDEZVOUS =
      """
      import os, socket
      rank, size, port = (int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "MASTER_PORT"))
      if rank > 0:
          socket.create_connection((os.environ["MASTER_ADDR"], port)).sendall(bytes([rank]))
      else:
          server, ranks = socket.create_server(("", port)), {0}
          while len(ranks) < size:
              ranks.update(server.accept()[0].recv(1))
          print("ranks", *sorted(ranks))
      """;

  private static Sandbox sandbox;

  @BeforeAll
  static void startTheNode() throws IOException {
    sandbox =
        Sandbox.up(
            "mpi", "--empty", "--real-node", "--dns", "--owner=" + ProcessHandle.current().pid());
    Path copy = Files.copy(Command.ROOT.resolve("target/images/mpi.tar"), sandbox.state("mpi.tar"));
    sandbox.run("enter", "ctr", "--namespace=k8s.io", "images", "import", copy).succeeded();
    Files.delete(copy);
  }

  @AfterAll
  static void stopTheNode() {
    sandbox.close();
  }

  @Test
  void mpirunSumsAcrossThreePods() throws IOException {
    try (Cluster cluster = new Cluster(sandbox)) {
      cluster.create(example("mpi-allreduce.yaml", UnaryOperator.identity()));

      awaitCompletion(cluster, "allreduce");

      assertThat(new Worker(cluster).log("allreduce-master-0"))
          .contains("sum 6 from allreduce-master-0 allreduce-worker-0 allreduce-worker-1");
    }
  }

  @Test
  void pytorchsWorkersWaitForTheMasterAndReachIt() throws IOException {
    try (Cluster cluster = new Cluster(sandbox)) {
      cluster.create(
          example(
              "pytorch-allreduce.yaml",
              text ->
                  text.replace(
                          "--wait-master-enabled=true",
                          "--wait-master-enabled=true, --wait-master-image=" + IMAGE)
                      .replaceFirst(
                          "(?s) +import torch.*destroy_process_group\\(\\)\n",
                          RENDEZVOUS.indent(18))));

      awaitCompletion(cluster, "torch");

      assertThat(new Worker(cluster).log("torch-master-0")).contains("ranks 0 1 2");
    }
  }

  @Test
  void sshReachesAPodThatWasAddedLater() {
    try (Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      Jobs.named(cluster, "grow")
          .task(
              "peer",
              1,
              "cpu=100m",
              "{}",
              pod ->
                  pod.editSpec()
                      .editFirstContainer()
                      .withImage(IMAGE)
                      .withCommand(
                          "sh",
                          "-c",
                          "ssh-keygen -A && mkdir -p /run/sshd && exec /usr/sbin/sshd -D -p 2022")
                      .endContainer()
                      .endSpec())
          .with("plugins: {svc: [], ssh: [--ssh-port=2022]}")
          .submit();
      cluster.awaitRunning("grow", 1);

      sandbox
          .kubectl(
              "patch",
              "vcjob",
              "grow",
              "--namespace=" + cluster.namespace(),
              "--type=json",
              "--patch=[{\"op\": \"replace\", \"path\": \"/spec/tasks/0/replicas\", \"value\": 2}]")
          .succeeded();

      eventually(() ->
          assertThat(
                  worker
                      .exec(
                          "grow-peer-0",
                          "for host in grow-peer-1 grow-peer-1.grow; do ssh -q $host hostname; done")
                      .output())
              .isEqualTo("grow-peer-1\ngrow-peer-1\n"));
    }
  }

  /** Nothing can be pulled, so it gets the image that was built here. */
  private static Job example(String name, UnaryOperator<String> edit) throws IOException {
    String text = Files.readString(Command.ROOT.resolve("manifests/examples").resolve(name));
    return new KubernetesSerialization()
        .unmarshal(edit.apply(text.replaceAll("image: .*", "image: " + IMAGE)), Job.class);
  }

  private static void awaitCompletion(Cluster cluster, String job) {
    try {
      Jobs.named(cluster, job).awaitPhase(JobPhase.COMPLETED);
    } catch (ConditionTimeoutException failure) {
      String namespace = "--namespace=" + cluster.namespace();
      throw new AssertionError(
          sandbox.kubectl("events", namespace).output()
              + sandbox
                  .kubectl(
                      "logs",
                      namespace,
                      "--prefix",
                      "--all-containers",
                      "--ignore-errors",
                      "--selector=" + JobNames.JOB_NAME)
                  .output(),
          failure);
    }
  }
}
