package io.merapi.gpu.plugin.metrics;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.merapi.api.vgpu.Share;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.host.ContainerProcesses;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.ProcessUse;
import io.merapi.gpu.node.Exposition;
import io.merapi.gpu.node.Exposition.Metric;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.plugin.offer.Survey;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One answer to {@code /metrics}. Names without {@code merapi_}, and all labels, are Volcano's. */
public final class Scrape {
  private static final Metric CARD_MEMORY =
      new Metric("merapi_vgpu_card_memory_bytes", "The card's memory.");
  private static final Metric CARD_OFFERED =
      new Metric("merapi_vgpu_card_offered", "1 if new pods may get the card.");
  private static final Metric CARD_FAILED =
      new Metric("merapi_vgpu_card_failed", "1 if the card has a fault.");
  private static final Metric CARD_GRANTED_MEMORY =
      new Metric("merapi_vgpu_card_granted_memory_bytes", "Memory granted on the card.");
  private static final Metric CARD_GRANTED_CORES =
      new Metric("merapi_vgpu_card_granted_cores_percent", "Cores granted on the card.");
  private static final Metric CARD_USED_MEMORY =
      new Metric("HostGPUMemoryUsage", "Bytes in use on the card.");
  private static final Metric CARD_USED_CORES =
      new Metric("HostCoreUtilization", "Percent of the time in which the card was busy.");
  private static final Metric GRANTED_MEMORY =
      new Metric("vGPU_device_memory_limit_in_bytes", "Memory granted to the container.");
  private static final Metric GRANTED_CORES =
      new Metric(
          "merapi_vgpu_container_granted_cores_percent",
          "Cores granted to the container; 0 is no limit.");
  private static final Metric USED_MEMORY =
      new Metric("vGPU_device_memory_usage_in_bytes", "Memory that the container's processes use.");
  private static final Metric USED_CORES =
      new Metric(
          "Device_utilization_desc_of_container",
          "Percent of the card's time that the container's processes use.");
  private static final Metric MISSING =
      new Metric("merapi_vgpu_missing", "1 if the node offers no card for want of this.");
  private static final Metric VALID =
      new Metric("merapi_vgpu_configuration_valid", "0 if a ConfigMap cannot be read.");
  private static final Metric REFUSALS =
      new Metric("merapi_vgpu_refused_starts_total", "Starts of containers that were refused.");

  private final Survey survey;
  private final Map<String, CardUse> use;
  private final Map<Integer, Set<String>> containersByPid = new HashMap<>();
  private final Exposition text = new Exposition();

  private Scrape(Survey survey, List<CardUse> cards, HostFiles host) {
    this.survey = survey;
    use = cards.stream().collect(Collectors.toMap(CardUse::uuid, card -> card));
    cards.stream()
        .flatMap(card -> card.processes().stream())
        .forEach(process ->
            containersByPid.computeIfAbsent(
                process.pid(), pid -> ContainerProcesses.containersOf(pid, host)));
  }

  public static String of(Survey survey, List<CardUse> use, HostFiles host, long refusals) {
    Scrape scrape = new Scrape(survey, use, host);
    survey.cards().forEach(scrape::addCard);
    survey.grants().forEach(scrape::addContainer);
    for (Need need : Need.values()) {
      scrape.text.add(
          MISSING,
          Map.of("need", need.name().toLowerCase(Locale.ROOT)),
          survey.base().problems().containsKey(need) ? 1 : 0);
    }
    scrape.text.add(VALID, Map.of(), survey.configuration().valid() ? 1 : 0);
    scrape.text.add(REFUSALS, Map.of(), refusals);
    return scrape.text.toString();
  }

  private void addCard(Gpu card) {
    Map<String, String> labels =
        Map.of(
            "zone", "vGPU", "deviceidx", Integer.toString(card.index()), "deviceuuid", card.uuid());
    List<Share> shares = survey.shares().filter(share -> share.card().equals(card.uuid())).toList();
    text.add(CARD_MEMORY, labels, card.memoryBytes());
    text.add(CARD_OFFERED, labels, survey.base().offers(card.uuid()) ? 1 : 0);
    text.add(CARD_FAILED, labels, survey.base().gpus().faults().containsKey(card.uuid()) ? 1 : 0);
    text.add(CARD_GRANTED_MEMORY, labels, shares.stream().mapToLong(this::bytes).sum());
    text.add(CARD_GRANTED_CORES, labels, shares.stream().mapToLong(Share::cores).sum());
    CardUse used = use.get(card.uuid());
    if (used != null) {
      text.add(CARD_USED_MEMORY, labels, used.memoryBytes());
      text.add(CARD_USED_CORES, labels, used.busyPercent());
    }
  }

  private void addContainer(Grant grant) {
    String id = containerId(grant);
    for (int at = 0; at < grant.shares().size(); at++) {
      Share share = grant.shares().get(at);
      if (survey.cards().stream().noneMatch(card -> card.uuid().equals(share.card()))) {
        continue;
      }
      Map<String, String> labels =
          Map.of(
              "zone", "vGPU",
              "podnamespace", grant.pod().getMetadata().getNamespace(),
              "podname", grant.pod().getMetadata().getName(),
              "ctrname", grant.container(),
              "vdeviceid", Integer.toString(at),
              "deviceuuid", share.card());
      text.add(GRANTED_MEMORY, labels, bytes(share));
      text.add(GRANTED_CORES, labels, share.cores());
      CardUse used = use.get(share.card());
      if (used != null) {
        List<ProcessUse> processes =
            used.processes().stream()
                .filter(
                    process -> containersByPid.getOrDefault(process.pid(), Set.of()).contains(id))
                .toList();
        text.add(USED_MEMORY, labels, processes.stream().mapToLong(ProcessUse::memoryBytes).sum());
        text.add(
            USED_CORES,
            labels,
            Math.min(100, processes.stream().mapToLong(ProcessUse::busyPercent).sum()));
      }
    }
  }

  private long bytes(Share share) {
    return survey.settings().units().bytes(share.memory());
  }

  private static String containerId(Grant grant) {
    return grant
        .status()
        .map(ContainerStatus::getContainerID)
        .map(id -> id.replaceFirst(".*://", ""))
        .orElse("");
  }
}
