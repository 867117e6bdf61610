package io.merapi.dra.offer;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;
import io.merapi.api.vgpu.CardLinks;
import io.merapi.dra.device.DraNames;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import io.merapi.gpu.mig.DeviceLender;
import io.merapi.gpu.mig.MigException;
import io.merapi.nvml.Fabric;
import io.merapi.nvml.Traits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The attributes that all devices of a card have, under the names of NVIDIA's driver. */
public final class Attributes {
  private static final Pattern PCIE_ROOT = Pattern.compile("pci\\p{XDigit}{4}:\\p{XDigit}{2}");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final int LONGEST_VALUE = 64;
  // Only the fabric changes, when it comes up late.
  private static final Duration FRESH = Duration.ofMinutes(1);

  private final DeviceLender driver;
  private final Path sysfs;
  private final Map<String, Reading> readings = new HashMap<>();

  private record Reading(Instant time, Traits traits, Optional<String> fabric) {}

  public Attributes(DeviceLender driver, Path sysfs) {
    this.driver = driver;
    this.sysfs = sysfs;
  }

  /** Fails only for a card that has never answered. */
  Map<String, DeviceAttribute> of(Gpu card, Inventory inventory, Instant now) throws MigException {
    Reading reading = read(card, now);
    Traits traits = reading.traits();
    Map<String, DeviceAttribute> attributes = new TreeMap<>();
    attributes.put(nvidia("productName"), text(card.model()));
    attributes.put(nvidia("brand"), text(traits.brand()));
    attributes.put(nvidia("architecture"), text(traits.architecture()));
    attributes.put(nvidia("driverVersion"), version(inventory.driverVersion()));
    Map.of(
            "cudaComputeCapability", traits.computeCapability(),
            "cudaDriverVersion", traits.cudaDriver())
        .forEach((name, value) ->
            value.ifPresent(known ->
                attributes.put(nvidia(name), version(known.major() + "." + known.minor()))));
    attributes.put("resource.kubernetes.io/pciBusID", text(card.busId()));
    pcieRoot(card).ifPresent(root -> attributes.put("resource.kubernetes.io/pcieRoot", text(root)));
    // These two are never left out, because a selector fails on an attribute that is missing.
    attributes.put("numaNode", number(card.numaNode().orElse(-1)));
    attributes.put("nvlinkDomain", text(reading.fabric().orElseGet(() -> island(card, inventory))));
    return attributes;
  }

  static String nvidia(String name) {
    return DraNames.NVIDIA + "/" + name;
  }

  static DeviceAttribute text(String value) {
    DeviceAttribute attribute = new DeviceAttribute();
    attribute.setString(value.substring(0, Math.min(value.length(), LONGEST_VALUE)));
    return attribute;
  }

  private static DeviceAttribute number(long value) {
    DeviceAttribute attribute = new DeviceAttribute();
    attribute.setInt(value);
    return attribute;
  }

  /** A semantic version has three numbers without leading zeros, unlike 535.104.05 and 550.67. */
  private static DeviceAttribute version(String value) {
    DeviceAttribute attribute = new DeviceAttribute();
    attribute.setVersion(
        String.join(
            ".",
            NUMBER
                .matcher(value + ".0.0.0")
                .results()
                .limit(3)
                .map(number -> Integer.valueOf(number.group()).toString())
                .toList()));
    return attribute;
  }

  private Reading read(Gpu card, Instant now) throws MigException {
    Reading reading = readings.get(card.uuid());
    if (reading == null || reading.time().plus(FRESH).isBefore(now)) {
      try {
        reading =
            driver.borrow(
                card.uuid(),
                device ->
                    new Reading(now, device.traits(), device.fabric().flatMap(Fabric::domain)));
        readings.put(card.uuid(), reading);
      } catch (MigException failure) {
        if (reading == null) {
          throw failure;
        }
      }
    }
    return reading;
  }

  private Optional<String> pcieRoot(Gpu card) {
    try {
      String path = sysfs.resolve("bus/pci/devices", card.busId()).toRealPath().toString();
      return PCIE_ROOT.matcher(path).results().map(MatchResult::group).findFirst();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The least UUID among the cards that NVLinks join to this one, itself included. */
  private static String island(Gpu card, Inventory inventory) {
    List<Gpu> cards = inventory.cards();
    List<Gpu> reached = new ArrayList<>(List.of(card));
    for (int next = 0; next < reached.size(); next++) {
      List<Integer> links = inventory.links().get(cards.indexOf(reached.get(next)));
      for (int other = 0; other < cards.size(); other++) {
        if (links.get(other) >= CardLinks.nvLinks(1) && !reached.contains(cards.get(other))) {
          reached.add(cards.get(other));
        }
      }
    }
    return reached.stream().map(Gpu::uuid).min(Comparator.naturalOrder()).orElseThrow();
  }
}
