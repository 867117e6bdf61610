package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.node.ClaimedCards;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kubelet.ClaimHandler;
import io.merapi.kubelet.RefusedException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps instances and CDI specs in step with the checkpoint. A claim's record is written last and
 * deleted first, so whatever a crash leaves half done belongs to no record, and {@link #settle}
 * clears it.
 */
public final class Claims {
  private static final Logger LOG = LoggerFactory.getLogger(Claims.class);

  private final String node;
  private final Checkpoint checkpoint;
  private final Instances instances;
  private final Specs specs;
  private final ClaimedCards claimedCards;

  public Claims(
      String node,
      Checkpoint checkpoint,
      Instances instances,
      Specs specs,
      ClaimedCards claimedCards) {
    this.node = node;
    this.checkpoint = checkpoint;
    this.instances = instances;
    this.specs = specs;
    this.claimedCards = claimedCards;
  }

  public List<Claim> all() {
    return checkpoint.claims();
  }

  /** The devices that others cannot have. */
  public List<DeviceName> held() {
    return all().stream().flatMap(Claim::holdings).map(Claim.Part::name).toList();
  }

  /** The UUIDs of the cards that each claim holds, by its {@code namespace/name}. */
  public Map<String, Set<String>> cardsByClaim() {
    Map<String, Set<String>> cards = new TreeMap<>();
    for (Claim claim : all()) {
      claim
          .holdings()
          .forEach(part ->
              cards.computeIfAbsent(claim.key(), _ -> new TreeSet<>()).add(part.name().card()));
    }
    return cards;
  }

  /**
   * Makes again what a reboot or a reset has taken, and clears what belongs to no claim. Call it
   * only once the claims of running pods have been {@linkplain #restore restored}.
   *
   * @return a sentence for each claim whose containers could not start now
   */
  public synchronized List<String> settle(NodeSurvey survey) {
    try {
      return repair(survey);
    } catch (UncheckedIOException failure) {
      // A full disk must not keep a sick card on offer.
      return List.of(String.valueOf(failure.getMessage()));
    }
  }

  private List<String> repair(NodeSurvey survey) {
    tidy();
    survey.cards().forEach(card -> instances.tend(card, all(), survey));
    DriverEdits driver = survey.driverEdits();
    if (driver == null) {
      specs.forgetDriver();
      return List.of();
    }
    specs.writeDriver(driver);
    List<String> troubles = new ArrayList<>();
    for (Claim claim : all()) {
      for (int part = 0; part < claim.parts().size(); part++) {
        try {
          specs.write(claim, part, survey, driver, instances);
        } catch (RefusedException refusal) {
          troubles.add("claim " + claim.key() + " lacks a device: " + refusal.getMessage());
        }
      }
    }
    return troubles;
  }

  /** Of a new claim that is refused, nothing is left. */
  synchronized List<ClaimHandler.Prepared> prepare(Claim claim, NodeSurvey survey) {
    DriverEdits driver = survey.driverEdits();
    if (driver == null || survey.problems().containsKey(Need.RUNTIME)) {
      throw new RefusedException(survey.problem().orElse("the driver is not ready"));
    }
    if (checkpoint.find(claim.uid()).filter(claim::equals).isPresent()) {
      claim.parts().forEach(part -> Admission.soundCard(part.name(), survey));
      provide(claim, all(), survey, driver);
    } else {
      // The kubelet has forgotten any earlier claim or allocation of that name, or it would not
      // ask.
      all().stream().filter(old -> old.key().equals(claim.key())).forEach(this::remove);
      Admission.check(claim, all(), survey);
      add(claim, survey, driver);
    }
    return IntStream.range(0, claim.parts().size())
        .mapToObj(at ->
            new ClaimHandler.Prepared(
                claim.parts().get(at).request(),
                node,
                claim.parts().get(at).device(),
                specs.cdiDevices(claim, at)))
        .toList();
  }

  /** An instance that is still busy, or whose card does not answer, is destroyed later. */
  synchronized void release(String uid) {
    checkpoint
        .find(uid)
        .ifPresent(claim -> {
          remove(claim);
          LOG.info("Released claim {}", claim.key());
        });
  }

  /**
   * Takes back a claim whose record was lost. One that runs has its devices, right or wrong. So has
   * one with a spec, whatever ails the node just now: the kubelet will not ask for it again.
   */
  synchronized void restore(Claim claim, boolean runs, NodeSurvey survey) {
    if (!runs && !specs.hasAny(claim)) {
      Admission.check(claim, all(), survey);
    }
    checkpoint.put(claim);
    LOG.info("Restored claim {} from the API server", claim.key());
  }

  private void add(Claim claim, NodeSurvey survey, DriverEdits driver) {
    try {
      provide(claim, Stream.concat(all().stream(), Stream.of(claim)).toList(), survey, driver);
      checkpoint.put(claim);
      tidy();
    } catch (RuntimeException failure) {
      remove(claim);
      throw failure;
    }
    LOG.info("Prepared claim {}: {}", claim.key(), claim.parts());
  }

  private void provide(Claim claim, List<Claim> wanted, NodeSurvey survey, DriverEdits driver) {
    matchCardsOf(claim, wanted);
    specs.writeDriver(driver);
    for (int part = 0; part < claim.parts().size(); part++) {
      specs.write(claim, part, survey, driver, instances);
    }
  }

  private void remove(Claim claim) {
    checkpoint.remove(claim);
    tidy();
    matchCardsOf(claim, all());
  }

  private void matchCardsOf(Claim claim, List<Claim> wanted) {
    claim
        .holdings()
        .map(Claim.Part::name)
        .filter(device -> device.use() == Use.PARTITIONED)
        .map(DeviceName::card)
        .distinct()
        .forEach(card -> instances.match(card, wanted));
  }

  /** Deletes the files of no claim, and tells the other modes' daemons which cards are taken. */
  private void tidy() {
    specs.keepOnly(all());
    claimedCards.write(cardsByClaim());
  }
}
