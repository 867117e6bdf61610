package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.Guests;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.Failures;
import io.merapi.kube.http.BadRequestException;
import io.merapi.kube.http.Routes;
import io.merapi.translate.Pods;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * kube-scheduler's four calls. Our own pods follow their plans. Pods of its other profiles, if it
 * has any, are only kept off planned room, scored and bound.
 */
final class Verbs {
  /** The names of 50,000 nodes at their longest, and a pod at its largest. */
  static final int MAX_BODY_BYTES = 16 << 20;

  private static final int MAX_BIND_BYTES = 64 << 10;
  private static final int MAX_SCORE = 10;

  /** kube-scheduler only counts the nodes for each reason, so naming them all would be waste. */
  private static final int MOST_NODES_EXPLAINED = 100;

  /** What the verbs need of the cluster. */
  interface PodAccess {
    boolean isOurs(Pod pod);

    /** The pod of this name, which may have another UID, or null. */
    @Nullable Pod lookUp(PodRef pod);

    /** Whether its planned node has devices that are free, but not yet deallocated. */
    boolean awaitsDevices(Pod pod);

    /** Runs a bind call while the pod has its ResourceClaims, and fails it if it has lost one. */
    Optional<String> withItsClaims(Pod pod, Supplier<Optional<String>> bind);

    /** Returns why the pod is not bound to the node, or nothing if it is. */
    Optional<String> bind(PodRef pod, String node);
  }

  private final PodAccess pods;
  private final EngineLoop loop;
  private final HeldCalls heldCalls;

  Verbs(PodAccess pods, EngineLoop loop, HeldCalls heldCalls) {
    this.pods = pods;
    this.loop = loop;
    this.heldCalls = heldCalls;
  }

  static Routes unavailable() {
    return Routes.unavailable("this extender is not planning yet");
  }

  Routes routes() {
    return new Routes()
        .post("/filter", Wire.NodeArguments.class, MAX_BODY_BYTES, (request, _) -> filter(request))
        .post(
            "/prioritize",
            Wire.NodeArguments.class,
            MAX_BODY_BYTES,
            (request, _) -> prioritize(request))
        .post("/bind", Wire.BindArguments.class, MAX_BIND_BYTES, this::bind)
        .post(
            "/preempt",
            Wire.PreemptArguments.class,
            MAX_BODY_BYTES,
            (request, _) -> preempt(request));
  }

  private Wire.FilterResult filter(Wire.NodeArguments request) {
    Pod pod = request.checkedPod();
    Set<String> offered = new LinkedHashSet<>(request.candidates());
    if (!pods.isOurs(pod)) {
      return filterGuest(request, requestOf(pod), offered);
    }
    String uid = Objects.requireNonNullElse(pod.getMetadata().getUid(), "");
    // The engine would take the offer for a refusal of the planned node.
    if (!uid.isEmpty() && pods.awaitsDevices(pod)) {
      return request.answer(
          Set.of(), Map.of(), explain(offered, "waiting for devices to be deallocated"));
    }
    return switch (loop.ask(engine -> engine.filter(uid, PodMessages.nominationOf(pod), offered))) {
      case Verdict.Accepted(String node) -> request.answer(Set.of(node), Map.of(), Map.of());
      case Verdict.Refused(String reason) ->
          request.answer(Set.of(), Map.of(), explain(offered, reason));
    };
  }

  private Wire.FilterResult filterGuest(
      Wire.NodeArguments request, Resources amounts, Set<String> offered) {
    List<String> planned =
        loop.ask(engine ->
            offered.stream()
                .filter(node -> !engine.guests().leavesPlansIntact(amounts, node))
                .toList());
    planned.forEach(offered::remove);
    return request.answer(offered, explain(planned, "the room is planned for a gang"), Map.of());
  }

  private List<Wire.HostPriority> prioritize(Wire.NodeArguments request) {
    Resources amounts = requestOf(request.checkedPod());
    List<String> candidates = request.candidates();
    return loop.ask(engine ->
        candidates.stream()
            .map(node ->
                new Wire.HostPriority(
                    node, Math.round(MAX_SCORE * engine.guests().score(amounts, node))))
            .toList());
  }

  private Wire.BindResult bind(Wire.BindArguments request, CompletionStage<?> hungUp) {
    PodRef ref = request.ref();
    String node = request.checkedNode();
    Pod pod = pods.lookUp(ref);
    Optional<String> failure;
    if (pod == null || !ref.uid().equals(pod.getMetadata().getUid())) {
      failure = Optional.of("the pod is gone");
    } else {
      failure =
          pods.isOurs(pod)
              ? pods.withItsClaims(pod, () -> waitAtBarrier(ref, node, hungUp))
              : pods.bind(ref, node);
    }
    return new Wire.BindResult(failure.map(PodMessages::mark).orElse(""));
  }

  private Optional<String> waitAtBarrier(PodRef pod, String node, CompletionStage<?> hungUp) {
    CompletableFuture<Optional<String>> call = new CompletableFuture<>();
    loop.submit(engine -> {
      switch (engine.arrive(pod.uid(), node)) {
        case Verdict.Accepted _ -> heldCalls.hold(pod, call);
        case Verdict.Refused(String reason) -> call.complete(Optional.of(reason));
      }
    });
    var _ =
        hungUp.thenRun(() ->
            loop.submit(engine -> {
              if (heldCalls.abandon(pod, call)) {
                engine.apply(new Event.BindAbandoned(pod.uid()));
              }
            }));
    return call.join();
  }

  private Wire.PreemptResult preempt(Wire.PreemptArguments request) {
    Pod pod = request.checkedPod();
    Map<String, Wire.MetaVictims> byNode = request.victimsByNode();
    Map<String, List<String>> uidsByNode = new HashMap<>();
    byNode.forEach((node, victims) -> uidsByNode.put(node, victims.uids()));
    // Room for one pod of a gang is no reason to evict: the rest might never start.
    if (pods.isOurs(pod)) {
      return new Wire.PreemptResult(Map.of());
    }
    byNode.keySet().retainAll(loop.ask(engine -> nodesWithoutVeto(engine.guests(), uidsByNode)));
    return new Wire.PreemptResult(byNode);
  }

  private static Set<String> nodesWithoutVeto(Guests guests, Map<String, List<String>> victims) {
    return victims.entrySet().stream()
        .filter(node -> guests.mayEvict(node.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static Map<String, String> explain(Collection<String> nodes, String reason) {
    return nodes.stream()
        .limit(MOST_NODES_EXPLAINED)
        .collect(Collectors.toMap(node -> node, _ -> PodMessages.mark(reason)));
  }

  private static Resources requestOf(Pod pod) {
    try {
      return Pods.requestOf(pod);
    } catch (RuntimeException failure) {
      throw new BadRequestException(
          "the pod's requests cannot be read: " + Failures.describe(failure));
    }
  }
}
