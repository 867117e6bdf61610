package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.limiter.Limit;
import io.merapi.gpu.limiter.OwnLimiter;
import io.merapi.gpu.mig.Instance;
import io.merapi.gpu.mig.MigEdits;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kubelet.RefusedException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The claims' CDI specs, one for each part. A container can have any parts of any claims, so no
 * part's edits may replace another's: each mounts a limit of its own, and the limiter adds them up.
 */
public final class Specs {
  // The driver's many mounts are in one spec, because the runtime reads all at every change.
  private static final String DRIVER = "driver";

  private final CdiDirectory specs;
  private final Path limits;
  private final OwnLimiter limiter;
  private final MigEdits migEdits;
  // Making them takes a search through thousands of the driver's lines.
  private final Map<String, InstanceEdits> remembered = new HashMap<>();

  private record InstanceEdits(List<Object> basis, Edits edits) {}

  /** The folder for limits must have the same path here and on the host. */
  public Specs(Path cdiFolder, Path limits, OwnLimiter limiter, MigEdits migEdits) {
    specs = new CdiDirectory(cdiFolder, "merapi.io/dra");
    this.limits = limits;
    this.limiter = limiter;
    this.migEdits = migEdits;
  }

  List<String> cdiDevices(Claim claim, int part) {
    return List.of(specs.qualified(DRIVER), specs.qualified(name(claim, part)));
  }

  /** Only a claim that was admitted has any. */
  boolean hasAny(Claim claim) {
    return IntStream.range(0, claim.parts().size()).anyMatch(part -> specs.has(name(claim, part)));
  }

  void writeDriver(DriverEdits driver) {
    specs.write(DRIVER, driver.version(), driver.common());
  }

  /** A driver that is loaded anew may number its nodes otherwise. */
  void forgetDriver() {
    remembered.clear();
  }

  /**
   * Where the part cannot be given, it throws {@link RefusedException} and leaves no spec: the
   * numbers in an old one may by now be those of another claim's device.
   */
  void write(Claim claim, int part, NodeSurvey survey, DriverEdits driver, Instances instances) {
    try {
      specs.write(
          name(claim, part), driver.version(), edits(claim, part, survey, driver, instances));
    } catch (RefusedException | MissingException refusal) {
      specs.delete(name(claim, part));
      throw new RefusedException(String.valueOf(refusal.getMessage()));
    }
  }

  void keepOnly(List<Claim> claims) {
    Set<String> names = new HashSet<>(Set.of(DRIVER));
    claims.forEach(claim ->
        IntStream.range(0, claim.parts().size()).forEach(part -> names.add(name(claim, part))));
    specs.keepOnly(names);
    remembered.keySet().retainAll(names);
    WholeFiles.list(limits).stream()
        .filter(file -> !names.contains(file.getFileName().toString()))
        .forEach(WholeFiles::delete);
  }

  private Edits edits(
      Claim claim, int number, NodeSurvey survey, DriverEdits driver, Instances instances) {
    Claim.Part part = claim.parts().get(number);
    DeviceName device = part.name();
    Gpu card = Admission.presentCard(device, survey);
    if (device.use() == Use.PARTITIONED) {
      Instance instance = instances.of(claim, device);
      List<Object> basis = List.of(instance, card, driver);
      InstanceEdits known = remembered.get(name(claim, number));
      if (known == null || !known.basis().equals(basis)) {
        known =
            new InstanceEdits(
                basis, migEdits.of(List.of(instance), survey.gpus().inventory(), driver));
        remembered.put(name(claim, number), known);
      }
      return known.edits();
    }
    driver
        .gap(card)
        .ifPresent(gap -> {
          throw new RefusedException("card " + card.uuid() + ": " + gap);
        });
    // A whole card has a limit too, or the limiter of a share beside it would close that card.
    Limit limit = new Limit(card.uuid(), part.memoryOf(card.memoryBytes()), part.cores());
    Edits edits =
        driver
            .forCards(List.of(card))
            .add(limiter.addend(limit, limits.resolve(name(claim, number))));
    return device.use() == Use.SHARED && !part.admin() ? edits.add(limiter.preload()) : edits;
  }

  /** With the UID, because runtimes cache specs and a claim's name can come again. */
  private static String name(Claim claim, int part) {
    return claim.uid() + "-" + part;
  }
}
