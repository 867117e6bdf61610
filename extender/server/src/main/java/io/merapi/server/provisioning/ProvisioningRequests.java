package io.merapi.server.provisioning;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.translate.configuration.Autoscaling;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one ProvisioningRequest for each gang that lacks nodes. They are few, and their API may
 * come and go, so they are listed and not watched. Call it from one thread.
 */
public final class ProvisioningRequests {
  private static final Logger LOG = LoggerFactory.getLogger(ProvisioningRequests.class);
  private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofMinutes(1);

  private final KubernetesClient client;
  private final Watch<PodGroup> groups;
  private final Function<PodRef, Optional<Pod>> pods;
  private final EventRecorder events;
  private final Map<String, String> warnings = new HashMap<>();
  private final Map<String, Instant> pausedUntil = new HashMap<>();
  private boolean mayHaveSome = true;

  /** Our objects on the API server, by their keys. */
  private record Stock(
      Map<String, ProvisioningRequest> requests, Map<String, PodTemplate> templates) {}

  public ProvisioningRequests(
      KubernetesClient client,
      Watch<PodGroup> groups,
      Function<PodRef, Optional<Pod>> pods,
      EventRecorder events) {
    this.client = client;
    this.groups = groups;
    this.pods = pods;
    this.events = events;
  }

  /** Asks for just this demand. Returns the part of it that no request can carry. */
  public List<Decision.Demand> ask(List<Decision.Demand> demands, Autoscaling settings) {
    mayHaveSome = true;
    Optional<Stock> stock = takeStock();
    Map<Order, Decision.Demand> orders = new HashMap<>();
    demands.forEach(
        demand -> orderFor(demand, settings).ifPresent(order -> orders.put(order, demand)));
    Set<String> keys = orders.keySet().stream().map(Order::key).collect(Collectors.toSet());
    warnings.keySet().retainAll(keys);
    pausedUntil.keySet().retainAll(keys);

    List<Order> possible = new ArrayList<>();
    List<Decision.Demand> rest = new ArrayList<>();
    // A lone pod has no PodGroup to own a request.
    demands.stream()
        .filter(demand -> groups.get(demand.group().namespace(), demand.group().name()).isEmpty())
        .forEach(rest::add);
    orders.forEach((order, demand) -> {
      if (stock.isEmpty()) {
        fallBack(order, "the cluster does not serve them, or the extender may not list them");
        rest.add(demand);
      } else if (setsOf(demand).size() > ProvisioningRequest.MOST_POD_SETS) {
        fallBack(
            order,
            "the gang has more than %d kinds of pod".formatted(ProvisioningRequest.MOST_POD_SETS));
        rest.add(demand);
      } else {
        possible.add(order);
      }
    });
    stock.ifPresent(present -> {
      removeAllBut(possible, present);
      possible.forEach(order -> uphold(order, present));
    });
    return rest;
  }

  /** Removes what this process, or an earlier one, has asked for. */
  public void withdrawAll() {
    if (mayHaveSome) {
      takeStock().ifPresent(stock -> removeAllBut(List.of(), stock));
      mayHaveSome = false;
    }
  }

  /** A request is met whole or not at all, so surplus members must not be part of a minimum's. */
  private static List<List<PodRef>> setsOf(Decision.Demand demand) {
    return demand.minimum().isEmpty() ? demand.surplus() : demand.minimum();
  }

  /** Empty if the PodGroup or the pods have just gone, which the engine is about to hear. */
  private Optional<Order> orderFor(Decision.Demand demand, Autoscaling settings) {
    List<Order.Part> parts = new ArrayList<>();
    for (List<PodRef> set : setsOf(demand)) {
      pods.apply(set.getFirst()).ifPresent(sample -> parts.add(new Order.Part(sample, set.size())));
    }
    return groups
        .get(demand.group().namespace(), demand.group().name())
        .filter(_ -> parts.size() == setsOf(demand).size())
        .map(group -> new Order(group, parts, settings));
  }

  private Optional<Stock> takeStock() {
    try {
      return Optional.of(new Stock(list(ProvisioningRequest.class), list(PodTemplate.class)));
    } catch (KubernetesClientException failure) {
      int code = Failures.code(failure);
      if (code == HttpURLConnection.HTTP_NOT_FOUND || code == HttpURLConnection.HTTP_FORBIDDEN) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  private <T extends HasMetadata> Map<String, T> list(Class<T> type) {
    return client.resources(type).inAnyNamespace().withLabel(Order.OURS).list().getItems().stream()
        .collect(Collectors.toMap(Watch::key, object -> object));
  }

  /** This goes before anything new is asked for, so that the two never add up beyond a limit. */
  private void removeAllBut(List<Order> orders, Stock stock) {
    Map<String, HasMetadata> requests = new HashMap<>(stock.requests());
    Map<String, HasMetadata> templates = new HashMap<>(stock.templates());
    for (Order order : orders) {
      requests.remove(order.key());
      order.templateKeys().forEach(templates::remove);
    }
    requests.values().forEach(this::remove);
    templates.values().forEach(this::remove);
  }

  private void remove(HasMetadata object) {
    try {
      if (!object.isMarkedForDeletion()) {
        client.resource(object).delete();
      }
    } catch (KubernetesClientException failure) {
      // A refusal of one object must not stop the other gangs. An outage is tried again.
      if (Failures.code(failure) / 100 != 4 || Failures.code(failure) == 429) {
        throw failure;
      }
      LOG.warn(
          "{} {} cannot be removed: {}",
          object.getKind(),
          Watch.key(object),
          Failures.describe(failure));
    }
  }

  private void uphold(Order order, Stock stock) {
    if (Instant.now().isBefore(pausedUntil.getOrDefault(order.key(), Instant.MIN))) {
      return;
    }
    ProvisioningRequest request = stock.requests().get(order.key());
    try {
      // The autoscaler fails a request whose templates it cannot find, so they go first.
      if (!stock.templates().keySet().containsAll(order.templateKeys())) {
        order.templates().stream()
            .filter(template -> !stock.templates().containsKey(Watch.key(template)))
            .forEach(template -> client.resource(template).create());
      }
      if (request == null) {
        create(order, 0);
      } else if (!request.isMarkedForDeletion()) {
        Setback.of(request).ifPresent(setback -> recover(order, request, setback));
      }
    } catch (KubernetesClientException failure) {
      pausedUntil.put(order.key(), Instant.now().plus(PAUSE_AFTER_REFUSAL));
      warn(order, "cannot be made: " + Failures.describe(failure));
    }
  }

  private void recover(Order order, ProvisioningRequest request, Setback setback) {
    warn(order, setback.message());
    Instant retryAt = setback.retryAt();
    if (retryAt != null && !Instant.now().isBefore(retryAt)) {
      client.resource(request).delete();
      create(order, setback.tries());
    }
  }

  private void create(Order order, int earlierTries) {
    client.resource(order.request(earlierTries)).create();
    warnings.remove(order.key());
    events.normal(
        order.group(),
        "NodesRequested",
        "ProvisioningRequest %s asks for room for %d of its pods"
            .formatted(order.name(), order.podCount()));
  }

  private void fallBack(Order order, String cause) {
    tell(
        order,
        "ProvisioningUnavailable",
        "its pods are marked as unschedulable, as ProvisioningRequests cannot be used: " + cause);
  }

  private void warn(Order order, String trouble) {
    tell(order, "ProvisioningFailed", "ProvisioningRequest %s %s".formatted(order.name(), trouble));
  }

  private void tell(Order order, String reason, String message) {
    if (!message.equals(warnings.put(order.key(), message))) {
      LOG.warn("PodGroup {}: {}", Watch.key(order.group()), message);
      events.warning(order.group(), reason, message);
    }
  }
}
