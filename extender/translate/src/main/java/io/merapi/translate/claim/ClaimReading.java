package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.NodeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds up the claims of one pod. */
final class ClaimReading {
  private final ClaimSpecs specs;
  private final List<ClaimWish.Claim> claims = new ArrayList<>();
  private final List<Allocation> allocations = new ArrayList<>();
  private final List<NodeRule> nodeRules = new ArrayList<>();
  private Resources charge = Resources.NONE;
  private @Nullable String obstacle;

  ClaimReading(ClaimSpecs specs) {
    this.specs = specs;
  }

  /** What the claim asks for no longer matters, so bound pods go on sharing their shapes. */
  void addHeld(PodClaim reference, @Nullable Standing standing, Pod pod) {
    ClaimWish.Claim claim = read(reference, standing == null ? null : standing.spec());
    if (standing == null) {
      add(withoutRequests(claim), Allocation.NONE);
      return;
    }
    AllocationResult allocation = standing.allocation();
    // The watch of claims may be behind that of pods, and the queue must be charged meanwhile.
    if (pod.getMetadata().getUid().equals(standing.payer())) {
      charge =
          charge.plus(
              allocation == null
                  ? Charges.leastFor(claim.requests())
                  : Charges.paidFor(allocation, claim.requests()));
    }
    add(withoutRequests(claim), allocationOf(standing, Resources.NONE));
  }

  /**
   * kube-scheduler's own allocation must leave the shape as it is, or the plan would be dropped.
   */
  void addWanted(PodClaim reference, Standing standing, Pod pod) {
    if (standing.isBeingDeleted()) {
      block(reference, "is being deleted");
    } else if (!reference.isShared() && !standing.owner().equals(pod.getMetadata().getUid())) {
      block(reference, "was not made for this pod");
    }
    ClaimWish.Claim claim = read(reference, standing.spec());
    AllocationResult allocation = standing.allocation();
    Optional<String> fault = specs.obstacleOf(claim);
    if (allocation == null) {
      fault.ifPresent(this::block);
      want(claim, Allocation.NONE);
    } else if (standing.isPinned() || fault.isPresent()) {
      add(withoutRequests(claim), allocationOf(standing, Resources.NONE));
      if (!reference.isShared()) {
        charge = charge.plus(Charges.paidFor(allocation, claim.requests()));
      }
      nodeRules.add(
          NodeRules.selectedBy(
              allocation.getNodeSelector(),
              "no access to the devices of its claim " + reference.name()));
    } else {
      want(claim, allocationOf(standing, Charges.paidFor(allocation, claim.requests())));
    }
  }

  /** A claim that is yet to be made. One that could not be allocated is left to the real pod. */
  void addForeseen(PodClaim reference, ResourceClaimTemplate template) {
    ClaimWish.Claim claim = read(reference, template.getSpec().getSpec());
    if (specs.obstacleOf(claim).isEmpty()) {
      want(claim, Allocation.NONE);
    }
  }

  void block(PodClaim reference, String trouble) {
    block("needs ResourceClaim %s, which %s".formatted(reference.claim(), trouble));
  }

  void block(String reason) {
    obstacle = Objects.requireNonNullElse(obstacle, reason);
  }

  ClaimDemands demands() {
    return new ClaimDemands(
        new ClaimWish(List.copyOf(claims)),
        allocations.stream().allMatch(Allocation.NONE::equals)
            ? List.of()
            : List.copyOf(allocations),
        charge,
        List.copyOf(nodeRules),
        obstacle);
  }

  private void want(ClaimWish.Claim claim, Allocation allocation) {
    add(claim, allocation);
    // kube-scheduler comes to the selectors of a later alternative only if the first is not to be
    // had.
    claim.requests().stream()
        .map(request -> (RequestRule) request.alternatives().getFirst().rule())
        .forEach(rule -> nodeRules.add(new SoundSelectors(claim.name(), rule.selectors())));
    // The engine says which of the pods that share a claim pays.
    if (claim.sharedAs() == null) {
      charge = charge.plus(Charges.leastFor(claim.requests()));
    }
  }

  private void add(ClaimWish.Claim claim, Allocation allocation) {
    claims.add(claim);
    allocations.add(allocation);
  }

  private ClaimWish.Claim read(PodClaim reference, @Nullable ResourceClaimSpec spec) {
    return specs.read(
        reference.name(), reference.key().filter(_ -> reference.isShared()).orElse(null), spec);
  }

  private static ClaimWish.Claim withoutRequests(ClaimWish.Claim claim) {
    return new ClaimWish.Claim(claim.name(), claim.sharedAs(), List.of(), List.of());
  }

  /** The devices of a pinned claim are counted on their nodes. */
  private static Allocation allocationOf(Standing standing, Resources cost) {
    return standing.allocation() == null
        ? Allocation.NONE
        : new Allocation(standing.isPinned() ? List.of() : standing.holdings(), cost, false);
  }
}
