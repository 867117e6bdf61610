package io.merapi.engine.world;

import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.Habits;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.PodTerm;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.SpreadRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod in the making. Its name is its uid too. */
public final class PodDraft {
  static final String NAMESPACE = "test";

  private final String request;
  private final Map<String, String> labels = new HashMap<>();
  private final List<HostPort> ports = new ArrayList<>();
  private final List<PodTerm> affinity = new ArrayList<>();
  private final List<PodTerm> antiAffinity = new ArrayList<>();
  private final List<SpreadRule> spread = new ArrayList<>();
  private HasLabels selector = HasLabels.of("");
  private Preferences preferences = Preferences.NONE;
  private String role = "";
  private int rank;
  private int priority;
  private @Nullable String obstacle;
  private boolean needsVolumes;

  private boolean gated;
  private boolean direct;
  private @Nullable String node;
  private String namespace = NAMESPACE;
  private @Nullable Long activeDeadline;
  private boolean preemptable = true;
  private boolean mayEvictOthers = true;
  private long cooldown;
  private boolean recreated;
  private boolean endless;
  private CardWish cards = CardWish.NONE;
  private Habits habits = Habits.NONE;
  private NumaWish numa = NumaWish.NONE;

  private PodDraft(String request) {
    this.request = request;
  }

  public static PodDraft pod(String request) {
    return new PodDraft(request);
  }

  public PodDraft direct() {
    direct = true;
    return this;
  }

  public PodDraft labelled(String text) {
    labels.putAll(Shorthand.labels(text));
    return this;
  }

  public PodDraft selecting(String nodeLabels) {
    selector = HasLabels.of(nodeLabels);
    return this;
  }

  public PodDraft listening(String address, int port) {
    ports.add(new HostPort(address, "TCP", port));
    return this;
  }

  public PodDraft near(String podLabels, String topologyKey) {
    affinity.add(term(podLabels, topologyKey));
    return this;
  }

  public PodDraft avoiding(String podLabels, String topologyKey) {
    antiAffinity.add(term(podLabels, topologyKey));
    return this;
  }

  /** With a skew of at most one. */
  public PodDraft spreading(String podLabels, String topologyKey, int minDomains) {
    spread.add(new SpreadRule(term(podLabels, topologyKey), NodeRule.ANY_NODE, 1, minDomains));
    return this;
  }

  public PodDraft preferring(Preferences wishes) {
    preferences = wishes;
    return this;
  }

  /** Adds a container with so much memory, and no cores, of one card. */
  public PodDraft sharing(long memory) {
    return sharing(new CardWish.Ask(1, memory, 0, 0));
  }

  /** Adds a container. */
  public PodDraft sharing(CardWish.Ask ask) {
    List<CardWish.Ask> asks = Stream.concat(cards.asks().stream(), Stream.of(ask)).toList();
    cards = new CardWish(asks, cards.rule(), cards.apart(), CardDraft.MEMORY, CardDraft.CORES);
    return this;
  }

  public PodDraft onCards(CardRule rule) {
    cards = new CardWish(cards.asks(), rule, cards.apart(), CardDraft.MEMORY, CardDraft.CORES);
    return this;
  }

  public PodDraft onACardApart() {
    cards = new CardWish(cards.asks(), cards.rule(), true, CardDraft.MEMORY, CardDraft.CORES);
    return this;
  }

  public PodDraft aligning(NumaWish wish) {
    numa = wish;
    return this;
  }

  public PodDraft revocable() {
    return having(new Habits(0, 0, true));
  }

  public PodDraft having(Habits value) {
    habits = value;
    return this;
  }

  public PodDraft role(String name) {
    role = name;
    return this;
  }

  public PodDraft rank(int value) {
    rank = value;
    return this;
  }

  public PodDraft priority(int value) {
    priority = value;
    return this;
  }

  public PodDraft hinderedBy(String words) {
    obstacle = words;
    return this;
  }

  public PodDraft needingVolumes() {
    needsVolumes = true;
    return this;
  }

  /** As if our writes to take its gate off had failed. */
  public PodDraft stillGated() {
    gated = true;
    return this;
  }

  PodDraft in(String namespaceName) {
    namespace = namespaceName;
    return this;
  }

  public PodDraft activeDeadline(long milliseconds) {
    activeDeadline = milliseconds;
    return this;
  }

  public PodDraft notPreemptable() {
    preemptable = false;
    return this;
  }

  public PodDraft neverPreempting() {
    mayEvictOthers = false;
    return this;
  }

  public PodDraft cooldown(long milliseconds) {
    cooldown = milliseconds;
    return this;
  }

  /** It has a controller, which makes it again under its name and a tick when it is evicted. */
  public PodDraft controlled() {
    recreated = true;
    return this;
  }

  /** A service, which runs until it is deleted. */
  public PodDraft endless() {
    endless = true;
    return this;
  }

  public PodDraft runningOn(String nodeName) {
    node = nodeName;
    return this;
  }

  /** With no group, it is a pod of another scheduler. */
  public PodSpec build(String name, @Nullable String group) {
    return new PodSpec(
        new PodRef(name, namespace, name),
        Map.copyOf(labels),
        new ShapeSpec(
            CardDraft.withTotalsOf(cards, Shorthand.resources(request)),
            selector,
            List.copyOf(ports),
            List.copyOf(affinity),
            List.copyOf(antiAffinity),
            List.copyOf(spread),
            preferences,
            cards,
            numa,
            ClaimWish.NONE,
            habits),
        node,
        node == null ? PodSpec.Phase.PENDING : PodSpec.Phase.RUNNING,
        false,
        new PodTimes(node == null ? null : 0L, activeDeadline, null, endless),
        group == null
            ? null
            : new PodSpec.Membership(
                new GroupRef(namespace, group),
                role,
                rank,
                priority,
                obstacle,
                needsVolumes,
                gated,
                direct,
                new Disruption(preemptable, mayEvictOthers, cooldown, recreated, Set.of())),
        Grant.NONE);
  }

  public static PodTerm term(String podLabels, String topologyKey) {
    return new PodTerm(Set.of(NAMESPACE), HasLabels.of(podLabels), topologyKey);
  }
}
