package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceConstraint;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSubRequest;
import io.fabric8.kubernetes.api.model.resource.v1.ExactDeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a claim or a template asks for. */
record ClaimSpecs(DeviceClasses classes) {
  /** Kubernetes' limit for one claim. */
  static final int MOST_DEVICES = 32;

  ClaimWish.Claim read(String name, @Nullable String sharedAs, @Nullable ResourceClaimSpec spec) {
    DeviceClaim devices =
        spec == null || spec.getDevices() == null ? new DeviceClaim() : spec.getDevices();
    List<ClaimWish.Request> requests =
        Absent.asEmpty(devices.getRequests()).stream()
            .map(request -> new ClaimWish.Request(alternativesOf(request)))
            // A form from a later Kubernetes is left to kube-scheduler.
            .filter(request -> !request.alternatives().isEmpty())
            .toList();
    List<String> asks =
        requests.stream()
            .flatMap(request -> request.alternatives().stream())
            .map(ClaimWish.Ask::name)
            .toList();
    return new ClaimWish.Claim(
        name,
        sharedAs,
        requests,
        Absent.asEmpty(devices.getConstraints()).stream()
            .flatMap(constraint -> read(constraint, asks).stream())
            .toList());
  }

  /** Why kube-scheduler would allocate the claim nowhere, as words that follow a pod's name. */
  Optional<String> obstacleOf(ClaimWish.Claim claim) {
    long fewest =
        claim.requests().stream()
            .mapToLong(request ->
                request.alternatives().stream().mapToInt(ClaimWish.Ask::count).min().orElse(0))
            .sum();
    if (fewest > MOST_DEVICES) {
      return Optional.of(
          "asks for %d devices in its claim %s, but a claim can hold %d"
              .formatted(fewest, claim.name(), MOST_DEVICES));
    }
    return rulesOf(claim)
        .map(RequestRule::deviceClass)
        .filter(name -> !classes.exists(name))
        .map("needs DeviceClass %s, which does not exist"::formatted)
        .findFirst();
  }

  static Stream<RequestRule> rulesOf(ClaimWish.Claim claim) {
    return new ClaimWish(List.of(claim)).asks().map(ask -> (RequestRule) ask.rule());
  }

  private List<ClaimWish.Ask> alternativesOf(DeviceRequest request) {
    ExactDeviceRequest exact = request.getExactly();
    if (exact == null) {
      return Absent.asEmpty(request.getFirstAvailable()).stream()
          .map(each -> askOf(request.getName() + "/" + each.getName(), each, true))
          .toList();
    }
    DeviceSubRequest only = new DeviceSubRequest();
    only.setDeviceClassName(exact.getDeviceClassName());
    only.setSelectors(exact.getSelectors());
    only.setAllocationMode(exact.getAllocationMode());
    only.setCount(exact.getCount());
    only.setCapacity(exact.getCapacity());
    only.setTolerations(exact.getTolerations());
    return List.of(askOf(request.getName(), only, !Boolean.TRUE.equals(exact.getAdminAccess())));
  }

  private ClaimWish.Ask askOf(String name, DeviceSubRequest request, boolean takes) {
    String deviceClass = request.getDeviceClassName();
    Map<String, Long> capacity =
        Capacities.amountsOf(
            request.getCapacity() == null ? null : request.getCapacity().getRequests());
    List<Toleration> tolerations =
        Absent.asEmpty(request.getTolerations()).stream()
            .map(each ->
                new Toleration(
                    each.getEffect(), each.getKey(), each.getOperator(), null, each.getValue()))
            .toList();
    return new ClaimWish.Ask(
        name,
        deviceClass,
        new RequestRule(
            deviceClass,
            classes.selectorsOf(deviceClass, request.getSelectors()),
            tolerations,
            capacity),
        "All".equals(request.getAllocationMode())
            ? ClaimWish.Ask.ALL
            : Math.clamp(Objects.requireNonNullElse(request.getCount(), 1L), 1, Integer.MAX_VALUE),
        capacity,
        takes,
        takes ? Charges.of(deviceClass, 1, capacity) : Resources.NONE);
  }

  /** It binds all requests if it names none, and all alternatives of a request that it names. */
  private static Optional<ClaimWish.Constraint> read(
      DeviceConstraint constraint, List<String> asks) {
    List<String> named = Absent.asEmpty(constraint.getRequests());
    Set<String> bound =
        asks.stream()
            .filter(ask ->
                named.isEmpty() || named.contains(ask) || named.contains(ask.split("/", 2)[0]))
            .collect(Collectors.toUnmodifiableSet());
    return Optional.ofNullable(constraint.getMatchAttribute())
        .map(attribute -> new ClaimWish.Constraint(bound, attribute, false))
        .or(() ->
            Optional.ofNullable(constraint.getDistinctAttribute())
                .map(attribute -> new ClaimWish.Constraint(bound, attribute, true)));
  }
}
