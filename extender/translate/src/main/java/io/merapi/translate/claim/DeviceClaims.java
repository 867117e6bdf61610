package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.Pods;
import io.merapi.translate.selector.CelSelectors;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Follows devices and the claims to them, and says what they mean for nodes and pods. A cluster
 * without them costs it nothing but a look at each pod.
 */
public final class DeviceClaims {
  /** The kinds of object that it needs to be given, besides nodes and pods. */
  public static final List<Class<? extends HasMetadata>> KINDS =
      List.of(
          DeviceClass.class, ResourceSlice.class, ResourceClaimTemplate.class, ResourceClaim.class);

  private final CelSelectors selectors = new CelSelectors();
  private final DeviceClasses classes = new DeviceClasses(selectors);
  private final ClaimSpecs specs = new ClaimSpecs(classes);
  private final Inventory inventory = new Inventory(classes);
  private final Map<String, ResourceClaimTemplate> templates = new HashMap<>();
  private final Set<String> changedTemplates = new HashSet<>();
  private final SliceFeed slices;
  private final Ledger ledger;
  private boolean isFollowing = true;
  private boolean haveClassesChanged;

  /**
   * What must be described again.
   *
   * @param affectsJobs whether pods that are yet to be made would now be described otherwise
   */
  public record Changes(List<NodeSpec> nodes, List<Pod> pods, boolean affectsJobs) {}

  public DeviceClaims(Predicate<Pod> isOurs, BiConsumer<HasMetadata, List<String>> notices) {
    slices = new SliceFeed(inventory, notices);
    ledger = new Ledger(inventory, isOurs);
  }

  /** While it is not given its kinds, claims are left to kube-scheduler. */
  public void setFollowing(boolean following) {
    isFollowing = following;
    ledger.markStale(_ -> true);
  }

  /** Takes a pod or an object of its kinds. */
  public void describe(HasMetadata object, boolean exists) {
    switch (object) {
      case Pod pod -> ledger.describe(pod, exists);
      case ResourceClaim claim -> ledger.describe(claim, exists);
      case ResourceSlice slice -> slices.describe(slice, exists);
      case DeviceClass deviceClass -> haveClassesChanged |= classes.describe(deviceClass, exists);
      case ResourceClaimTemplate template -> {
        templates.compute(PodClaim.keyOf(template), (_, _) -> exists ? template : null);
        changedTemplates.add(PodClaim.keyOf(template));
      }
      default -> throw new IllegalArgumentException("claims have no use for a " + object.getKind());
    }
  }

  /** Notes a node, and returns it with its devices. */
  public NodeSpec equip(NodeSpec node) {
    return inventory.equip(node);
  }

  public void forgetNode(String name) {
    inventory.forget(name);
  }

  public Changes takeChanges() {
    slices.flush();
    if (selectors.takeNewDoubts() || haveClassesChanged) {
      inventory.classesChanged();
      ledger.markStale(pod -> Pods.nodeOf(pod) == null);
    } else if (!changedTemplates.isEmpty()) {
      ledger.markStale(this::awaitsAChangedTemplate);
    }
    Changes changes =
        new Changes(
            inventory.takeStaleNodes(),
            ledger.takeStalePods(),
            haveClassesChanged || !changedTemplates.isEmpty());
    haveClassesChanged = false;
    changedTemplates.clear();
    return changes;
  }

  public ClaimDemands demandsOf(Pod pod) {
    List<PodClaim> claims = PodClaim.of(pod);
    if (claims.isEmpty()) {
      return ClaimDemands.NONE;
    }
    ClaimReading reading = new ClaimReading(specs);
    for (PodClaim claim : claims) {
      Standing standing = ledger.standingOf(claim);
      if (Pods.nodeOf(pod) != null) {
        reading.addHeld(claim, standing, pod);
      } else if (standing != null) {
        reading.addWanted(claim, standing, pod);
      } else if (claim.claim() == null) {
        reading.block(describeUnmade(claim));
      } else if (isFollowing) {
        // kube-scheduler holds back such a pod and says nothing, so a plan would keep room idle.
        reading.block(claim, "does not exist");
      }
    }
    return reading.demands();
  }

  /** For a pod that a Job is going to have. Only the templates that exist count. */
  public ClaimDemands foresee(Pod pod) {
    ClaimReading reading = new ClaimReading(specs);
    for (PodClaim claim : PodClaim.of(pod)) {
      claim
          .templateKey()
          .map(templates::get)
          .ifPresent(template -> reading.addForeseen(claim, template));
    }
    return reading.demands();
  }

  private boolean awaitsAChangedTemplate(Pod pod) {
    return PodClaim.of(pod).stream()
        .anyMatch(claim ->
            claim.claim() == null
                && claim.templateKey().filter(changedTemplates::contains).isPresent());
  }

  private String describeUnmade(PodClaim claim) {
    return isFollowing && claim.templateKey().map(templates::get).isEmpty()
        ? "needs ResourceClaimTemplate %s, which does not exist".formatted(claim.template())
        : "has no claim yet from ResourceClaimTemplate " + claim.template();
  }
}
