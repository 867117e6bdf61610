package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Lanes;
import io.merapi.hub.member.Copies;
import io.merapi.hub.member.Members;
import io.merapi.hub.workload.Key;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the copies that no Dispatch means, such as those in a member that has come back. */
final class Strays implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(Strays.class);
  private static final int WORKERS = 64;
  private static final int WORKERS_IN_A_MEMBER = 8;

  private record Place(String member, String namespace, String name) {}

  private final KubernetesClient client;
  private final Members members;
  private final Units units;
  private final WorkQueue<Place> work = new WorkQueue<>("stray-copies", this::reviewInTurn);
  private final Lanes<Place> lanes = new Lanes<>(WORKERS_IN_A_MEMBER, work::add);

  Strays(KubernetesClient client, Members members, Units units) {
    this.client = client;
    this.members = members;
    this.units = units;
  }

  @Override
  public void start() {
    work.start(WORKERS);
  }

  @Override
  public void close() {
    work.close();
  }

  void add(String member, String namespace, String name) {
    work.add(new Place(member, namespace, name));
  }

  private void reviewInTurn(Place place) {
    lanes.run(
        place.member(),
        place,
        () -> members.copiesIn(place.member()).ifPresent(copies -> review(place, copies)));
  }

  /** The hub's API server has the last word, since a mistake here would end someone's run. */
  private void review(Place place, Copies copies) {
    Job copy =
        copies
            .find(place.namespace(), place.name())
            .filter(job -> !job.isMarkedForDeletion())
            .orElse(null);
    Token token = copy == null ? null : Token.on(copy).orElse(null);
    Key key = token == null ? null : Key.parse(place.namespace(), token.dispatch()).orElse(null);
    if (copy == null
        || key == null
        || Token.isMeant(copy, units.read(key, unit -> unit.dispatch).orElse(null))) {
      return;
    }
    if (!Token.isMeant(
        copy,
        client
            .resources(Dispatch.class)
            .inNamespace(key.namespace())
            .withName(key.fullName())
            .get())) {
      LOG.info("Removing the old copy {} from member {}", Watch.key(copy), place.member());
      copies.delete(copy);
    }
  }
}
