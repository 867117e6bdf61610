package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.kube.election.Election;
import io.merapi.kube.http.Address;
import io.merapi.kube.http.Forwarder;
import io.merapi.kube.http.Routes;
import io.merapi.kube.http.Tls;
import io.merapi.kube.http.WebServer;
import io.merapi.server.insight.Dashboard;
import io.merapi.server.insight.Query;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * One extender of several. kube-scheduler has an election of its own, so a standby may get its
 * calls, and passes them on to the leader.
 */
final class Replica implements Election.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

  private final WebServer peers;
  private final Forwarder forwarder;
  private final Election election;

  /** The Lease, and the link between the replicas. */
  record Settings(String namespace, String name, Duration term, Address address, Tls tls) {}

  Replica(KubernetesClient client, Settings settings) {
    // Getting the port proves that whoever last had this identity has ended.
    peers = WebServer.start(settings.address(), settings.tls(), Verbs.unavailable());
    forwarder = new Forwarder(settings.tls());
    String host = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "");
    String identity = host + "_" + settings.address();
    election =
        new Election(client, settings.namespace(), settings.name(), identity, settings.term());
  }

  boolean mayWrite() {
    return election.mayAct();
  }

  boolean isInTouch() {
    return election.isInTouch();
  }

  /** Passes the calls of these servers on, and returns once this replica leads. */
  void standBy(List<WebServer> verbs, Runnable onceStanding) throws InterruptedException {
    verbs.forEach(server -> server.serve(forwarder.routes(Verbs.MAX_BODY_BYTES)));
    election.start(this);
    onceStanding.run();
    election.awaitWin();
  }

  /** The leader checks the caller's token itself. */
  Routes.Reply passOn(Query query) {
    return forwarder.post(
        Dashboard.PEER_PATH, JsonMapper.shared().writeValueAsString(query), Duration.ofMinutes(1));
  }

  /** A call that was passed on is never passed on again, so none can go round in a circle. */
  void answerPeers(Routes verbs) {
    peers.serve(verbs);
  }

  @Override
  public void rivalChanged(String holder) {
    forwarder.pointAt(addressOf(holder));
  }

  @Override
  public void deposed() {
    System.exit(1);
  }

  private static @Nullable Address addressOf(String holder) {
    try {
      return holder.isEmpty() ? null : Address.parse(holder.substring(holder.lastIndexOf('_') + 1));
    } catch (IllegalArgumentException _) {
      LOG.warn("{} is no replica of Merapi, so kube-scheduler's calls cannot be passed on", holder);
      return null;
    }
  }
}
