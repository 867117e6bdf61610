package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands in for kube-scheduler, and for the binding writes that follow its calls. */
public final class KubeScheduler {
  public static final String REFUSAL = "no node will do";

  private final World world;
  private final Rules rules;
  private final Set<String> ungated = new TreeSet<>();
  private final Set<String> toTry = new TreeSet<>();
  private final Set<String> refused = new TreeSet<>();
  private final Map<String, String> nominated = new TreeMap<>();
  private final Map<String, String> filtered = new TreeMap<>();
  private final Map<String, String> held = new TreeMap<>();
  private final Map<String, String> binding = new TreeMap<>();
  private final Map<String, Decision.Placement> placements = new HashMap<>();
  private BiPredicate<String, String> hiddenRule = (_, _) -> true;

  KubeScheduler(World world) {
    this.world = world;
    this.rules = new Rules(world.store());
  }

  /** Sets a rule, by the names of pod and node, that the engine knows nothing of. */
  public void acceptOnly(BiPredicate<String, String> rule) {
    hiddenRule = rule;
    retryAll();
  }

  public Map<String, String> nominated() {
    return Collections.unmodifiableMap(nominated);
  }

  /** The pods whose bind calls wait at the barrier. */
  public Set<String> held() {
    return Collections.unmodifiableSet(held.keySet());
  }

  /** The pods whose bindings are decided but not written. */
  public Set<String> binding() {
    return Collections.unmodifiableSet(binding.keySet());
  }

  /** Whether a pod that still waits was once refused its planned node, or left untried. */
  public boolean hasFailedAWaitingPod() {
    return refused.stream()
        .map(world.store().pods::get)
        .anyMatch(pod -> pod != null && pod.needsNode());
  }

  /** Lets a pod in with no nomination, as happens while the webhook is down. */
  public void ungate(String uid) {
    if (isDirect(uid)) {
      return;
    }
    ungated.add(uid);
    toTry.add(uid);
  }

  /** Takes one of the steps that are possible. Returns whether there was any. */
  public boolean step(Random random) {
    List<Runnable> steps = new ArrayList<>();
    toTry.forEach(uid -> steps.add(() -> filter(uid)));
    filtered.keySet().forEach(uid -> steps.add(() -> callBind(uid)));
    binding.keySet().forEach(uid -> steps.add(() -> writeBinding(uid)));
    if (!steps.isEmpty()) {
      steps.get(random.nextInt(steps.size())).run();
    }
    return !steps.isEmpty();
  }

  /** One scheduling cycle: the nominated node alone, then all nodes. */
  public void filter(String uid) {
    toTry.remove(uid);
    PodSpec pod = world.store().pods.get(uid);
    if (pod == null || !pod.needsNode() || assumed().containsKey(uid)) {
      return;
    }
    String nomination = nominated.get(uid);
    if (nomination != null && passes(pod, nomination) && offer(uid, Set.of(nomination))) {
      return;
    }
    if (nomination != null) {
      refused.add(uid);
    }
    Set<String> passing =
        world.store().nodes.keySet().stream()
            .filter(node -> passes(pod, node))
            .collect(Collectors.toCollection(TreeSet::new));
    if (passing.isEmpty()) {
      world.apply(new Event.SchedulerRefused(uid, REFUSAL, false));
    } else {
      offer(uid, passing);
    }
  }

  public void callBind(String uid) {
    String node = filtered.remove(uid);
    if (world.engine().arrive(uid, node) instanceof Verdict.Accepted) {
      held.put(uid, node);
    } else {
      retryAll();
    }
    world.decide();
  }

  public void writeBinding(String uid) {
    String node = binding.remove(uid);
    nominated.remove(uid);
    PodSpec pod = world.store().pods.get(uid);
    if (pod != null && pod.needsNode()) {
      Decision.Placement placement = placements.remove(uid);
      world.put(
          Store.granted(Store.bound(pod, node, world.now(), placement.loans()), placement.grant()));
    }
  }

  public void failBinding(String uid, String message) {
    binding.remove(uid);
    world.apply(new Event.BindFailed(uid, message));
  }

  public void hangUp(String uid) {
    held.remove(uid);
    world.apply(new Event.BindAbandoned(uid));
    retryAll();
  }

  void retryAll() {
    ungated.retainAll(world.store().pods.keySet());
    nominated.keySet().retainAll(ungated);
    toTry.addAll(ungated);
  }

  void noteNomination(String uid, String node) {
    if (world.store().pods.containsKey(uid) && !isDirect(uid)) {
      nominated.put(uid, node);
      ungate(uid);
    }
  }

  void noteWithdrawal(String uid) {
    if (toTry.contains(uid)) {
      refused.add(uid);
    }
    nominated.remove(uid);
    held.remove(uid);
    retryAll();
  }

  void noteBind(Decision.Placement placement) {
    String uid = placement.pod().uid();
    assertThat(held.remove(uid))
        .as("the held call of %s", uid)
        .isEqualTo(isDirect(uid) ? null : placement.node());
    binding.put(uid, placement.node());
    placements.put(uid, placement);
  }

  /** Its calls fail, and the writes that had not been made are lost. */
  void noteExtenderDied() {
    Stream.of(nominated, held, binding).forEach(Map::clear);
    retryAll();
  }

  /** By what the engine was told, as the pod may be gone. */
  private boolean isDirect(String uid) {
    PodSpec pod = world.outlook().told().pods.getOrDefault(uid, world.store().pods.get(uid));
    return pod != null && pod.membership() != null && pod.membership().direct();
  }

  private boolean offer(String uid, Set<String> nodes) {
    Verdict verdict = world.engine().filter(uid, nominated.get(uid), nodes);
    if (verdict instanceof Verdict.Accepted(String node)) {
      assertThat(nodes).contains(node);
      filtered.put(uid, node);
    }
    world.decide();
    return verdict instanceof Verdict.Accepted;
  }

  /** As in kube-scheduler, a node must pass both with and without the pods nominated to it. */
  private boolean passes(PodSpec pod, String name) {
    NodeSpec node = world.store().nodes.get(name);
    Map<String, String> assumed = assumed();
    Map<String, String> expected = new HashMap<>(nominated);
    expected.values().removeIf(other -> !other.equals(name));
    expected.keySet().removeIf(uid -> uid.equals(pod.ref().uid()) || assumed.containsKey(uid));
    List<PodSpec> placed = Rules.join(world.store().podsHoldingRoom(), placedAs(assumed));
    return node != null
        && hiddenRule.test(pod.ref().name(), name)
        && rules.fits(pod, node, placed)
        && rules.fits(pod, node, Rules.join(placed, placedAs(expected)));
  }

  private Map<String, String> assumed() {
    Map<String, String> assumed = new HashMap<>(filtered);
    assumed.putAll(held);
    assumed.putAll(binding);
    return assumed;
  }

  private List<PodSpec> placedAs(Map<String, String> nodesByUid) {
    return nodesByUid.keySet().stream()
        .map(world.store().pods::get)
        .filter(pod -> pod != null && pod.needsNode())
        .map(pod -> Store.runningOn(pod, nodesByUid.get(pod.ref().uid())))
        .toList();
  }
}
