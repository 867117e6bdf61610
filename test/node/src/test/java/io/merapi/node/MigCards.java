package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.vgpu.Card;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.kube.MergePatch;
import java.util.List;

/** Asks for MIG mode on the real node's cards. Closing it puts them all back. */
final class MigCards implements AutoCloseable {
  private final Cluster cluster;
  private final Worker worker;

  /** One instance, as the simulated hardware has it. Its UUID is "-" while it is half made. */
  record Instance(String profile, int start, String uuid) {}

  MigCards(Cluster cluster, Worker worker, String request) {
    this.cluster = cluster;
    this.worker = worker;
    ask(request);
  }

  void ask(String request) {
    MergePatch.of(worker.node())
        .set(request, "metadata", "annotations", "merapi.io/mig-mode")
        .apply(cluster.client());
  }

  void awaitOffered(List<String> uuids) {
    eventually(() ->
        assertThat(worker.cards())
            .filteredOn(card -> card.healthy() && card.mode().equals(Card.MIG_MODE))
            .extracting(Card::uuid)
            .isEqualTo(uuids));
  }

  List<Instance> on(int minor) {
    return worker
        .gpus("instances")
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals(Integer.toString(minor)))
        .map(fields -> new Instance(fields[1], Integer.parseInt(fields[2]), fields[6]))
        .toList();
  }

  @Override
  public void close() {
    ask(null);
    worker.gpus("trap", "off");
    for (int minor = 0; minor < Worker.CARDS; minor++) {
      worker.gpus("mig", minor, "off");
    }
  }
}
