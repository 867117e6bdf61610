package io.merapi.dra;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.dra.claim.Checkpoint;
import io.merapi.dra.claim.ClaimServer;
import io.merapi.dra.claim.Claims;
import io.merapi.dra.claim.Instances;
import io.merapi.dra.claim.Preparer;
import io.merapi.dra.claim.Recovery;
import io.merapi.dra.claim.Specs;
import io.merapi.dra.device.DraNames;
import io.merapi.dra.offer.Attributes;
import io.merapi.dra.offer.Features;
import io.merapi.dra.offer.Offer;
import io.merapi.dra.offer.SharedCards;
import io.merapi.dra.offer.Uses;
import io.merapi.gpu.limiter.OwnLimiter;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.Announcer;
import io.merapi.gpu.node.ClaimedCards;
import io.merapi.gpu.node.GpuNode;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.MigOptions;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeOptions;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.node.Owners;
import io.merapi.gpu.node.Role;
import io.merapi.kube.Clients;
import io.merapi.kubelet.DraPlugin;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parts together. It starts in steps: it reads the gates, surveys the node, and takes back
 * the claims of its pods. Only then does it touch an instance or a spec, or show itself to anyone.
 */
final class Driver implements Role {
  // The kubelet waits 45 seconds for all of a pod's claims.
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

  private final GpuNode node;
  private final ShareOptions shares;
  private final OwnLimiter limiter;
  private final CdiCheck cdi;
  private final Checkpoint checkpoint;
  private final Instances instances;
  private final ModeRequests modes;
  private final Claims claims;
  private final Recovery recovery;
  private final Preparer preparer;
  private final DraPlugin plugin;
  private final Attributes attributes;
  private final Announcer announcer;
  private final Reporter reporter;
  private SharedCards shared;
  private volatile @Nullable NodeSurvey latest;
  private volatile boolean restored;
  private volatile @Nullable Report report;

  Driver(GpuNode node, MigOptions mig, ShareOptions shares, List<Path> runtimeSockets) {
    this.node = node;
    this.shares = shares;
    NodeOptions options = node.options();
    shared = SharedCards.parse(shares.cards);
    limiter = new OwnLimiter(shares.limiterLibrary, options.state("limiter"));
    cdi = new CdiCheck(options.host(), runtimeSockets, options.checkPeriod());
    checkpoint = new Checkpoint(options.state("claims"));
    Cutter cutter = mig.cutter(node.gpus());
    instances = new Instances(cutter, order -> belongsToLivePod(order, node));
    modes = new ModeRequests(new MigModes(cutter, options.checkPeriod(), InstantSource.system()));
    claims =
        new Claims(
            options.nodeName(),
            checkpoint,
            instances,
            new Specs(options.cdiDirectory(), options.state("limits"), limiter, mig.edits()),
            new ClaimedCards(options.cdiDirectory()));
    ClaimServer server = claimServer(Clients.withoutRetries(node.client(), READ_TIMEOUT));
    recovery = new Recovery(claims, server);
    preparer =
        new Preparer(
            claims,
            server,
            () -> Objects.requireNonNull(latest, "the kubelet hears of us only after a survey"),
            node::wake);
    plugin = new DraPlugin(options.kubeletDirectory(), DraNames.DRIVER, preparer);
    attributes = new Attributes(node.gpus(), options.sysfs());
    announcer = new Announcer(node.events()::warning, "Dra");
    reporter = new Reporter(node);
    Runtime.getRuntime().addShutdownHook(new Thread(reporter::end, "withdrawal"));
  }

  @Override
  public void survey() {
    reporter.features().ifPresent(this::survey);
  }

  private void survey(Features features) {
    // Read first, so that the claims are complete whenever it is set.
    boolean mayAct = restored;
    List<String> notices = new ArrayList<>(checkpoint.damage());
    readSharedCards().ifPresent(notices::add);
    Uses uses = new Uses(features, shared, claims.held());
    Map<Need, String> problems = new EnumMap<>(Need.class);
    limiter.install().ifPresent(problem -> problems.put(Need.LIMITER, problem));
    cdi.follow(NodeSurvey.runtimeOf(node.node()), Instant.now());
    cdi.problem().ifPresent(problem -> problems.put(Need.RUNTIME, problem));
    cdi.doubt().ifPresent(notices::add);
    node.kubeletProblem(plugin.trouble()).ifPresent(problem -> problems.put(Need.KUBELET, problem));
    NodeSurvey survey =
        node.surveyor()
            .survey(
                node.node(),
                node.livePods(),
                problems,
                card ->
                    modes
                        .exclusion(card)
                        .or(() -> uses.exclusion(card))
                        .or(() -> instances.failure(card)),
                List.of());
    latest = survey;
    if (mayAct) {
      act(survey.withNotices(notices), uses);
    }
  }

  private void act(NodeSurvey survey, Uses uses) {
    List<String> notices = new ArrayList<>(uses.notices(survey.cards()));
    MigModes.defect(survey).ifPresent(notices::add);
    // It also waits for any claim that is being prepared by an older survey.
    notices.addAll(claims.settle(survey));
    plugin.serve(Instant.now());
    if (modes.follow(survey, instances.states(), claims.held(), reporter::mayList)
        || !node.gpus().state().equals(survey.gpus())) {
      node.wake(); // This survey is out of date already.
      return;
    }
    Offer offer = Offer.of(survey, uses, shares.perCard, attributes, instances.states());
    report = new Report(survey, uses, offer);
    announcer.announce(survey.withNotices(notices), cardsOf(node.livePods()));
  }

  @Override
  public void report() {
    NodeSurvey survey = latest;
    Report current = report;
    if (reporter.features().isEmpty()) {
      reporter.begin();
    } else if (survey != null && !restored) {
      recovery.restore(node.livePods(), survey);
      restored = true;
      node.wake();
    } else if (current != null && node.exists()) {
      reporter.report(current);
      recovery.sweep(node.livePods(), node.options().nodeName(), Instant.now());
    }
  }

  @Override
  public Optional<String> kubeletTrouble() {
    return plugin.trouble();
  }

  @Override
  public Optional<String> metrics() {
    return Optional.ofNullable(report)
        .map(current -> Scrape.of(current, claims.all(), node.gpus().use(), preparer.refusals()));
  }

  /** If the annotation cannot be read, the last choice stays, and this says why. */
  private Optional<String> readSharedCards() {
    try {
      shared =
          SharedCards.parse(
              Metadata.annotation(node.node(), DraNames.SHARED_CARDS).orElse(shares.cards));
      return Optional.empty();
    } catch (IllegalArgumentException invalid) {
      return Optional.of(DraNames.SHARED_CARDS + " is ignored: " + invalid.getMessage());
    }
  }

  private Map<Pod, Set<String>> cardsOf(List<Pod> pods) {
    Map<String, Set<String>> cardsByClaim = claims.cardsByClaim();
    Map<Pod, Set<String>> cards = new HashMap<>();
    for (Pod pod : pods) {
      cards.put(
          pod,
          ClaimedCards.claimsOf(pod)
              .flatMap(claim -> cardsByClaim.getOrDefault(claim, Set.of()).stream())
              .collect(Collectors.toSet()));
    }
    return cards;
  }

  private static boolean belongsToLivePod(Order order, GpuNode node) {
    return Owners.podOf(order)
        .filter(
            uid -> node.livePods().stream().anyMatch(pod -> pod.getMetadata().getUid().equals(uid)))
        .isPresent();
  }

  /** One at a time: each request in flight takes a connection, whose handshake costs more. */
  private static ClaimServer claimServer(KubernetesClient client) {
    return (namespace, name) -> {
      synchronized (client) {
        return Optional.ofNullable(
            client.resources(ResourceClaim.class).inNamespace(namespace).withName(name).get());
      }
    };
  }
}
