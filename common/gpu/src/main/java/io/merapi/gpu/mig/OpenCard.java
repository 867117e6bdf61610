package io.merapi.gpu.mig;

import io.merapi.gpu.mig.Checkpoint.Entry;
import io.merapi.nvml.GpuInstance;
import io.merapi.nvml.Mig;
import io.merapi.nvml.MigDevice;
import io.merapi.nvml.MigProfile;
import io.merapi.nvml.NvmlException;
import io.merapi.nvml.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One card and its checkpoint, for the time of one task. Every change of the hardware follows the
 * write that accounts for it, so the process may die between any two steps.
 */
final class OpenCard {
  private static final Logger LOG = LoggerFactory.getLogger(OpenCard.class);

  /** After these nothing was created, and asking again will not help. */
  private static final Set<Status> REFUSALS =
      Set.of(
          Status.INSUFFICIENT_RESOURCES,
          Status.INVALID_ARGUMENT,
          Status.NOT_SUPPORTED,
          Status.NO_PERMISSION);

  private final String uuid;
  private final Mig mig;
  private final CheckpointFiles files;
  private final Mode mode;
  private final Layout layout;
  private final List<Piece> pieces;
  private Checkpoint checkpoint;

  OpenCard(String uuid, Mig mig, CheckpointFiles files) throws NvmlException, MigException {
    this.uuid = uuid;
    this.mig = mig;
    this.files = files;
    this.mode = Mode.read(mig);
    this.layout = new Layout(mode.isOn() ? mig.profiles() : List.of());
    if (mode.isOn() && layout.profiles().isEmpty()) {
      // The card would look empty, and its instances be forgotten.
      throw new MigException("card " + uuid + " is in MIG mode, but lists no profiles", true);
    }
    this.pieces = new ArrayList<>(Piece.readAll(mig, layout));
    this.checkpoint = files.read(uuid);
    save(checkpoint.onlyFor(pieces));
  }

  Instance cut(Order order) throws MigException {
    save(adopting(List.of(order)));
    try {
      Optional<Piece> begun =
          pieces.stream().filter(piece -> isFor(piece, order::equals)).findFirst();
      Piece piece = begun.isPresent() ? begun.get() : createGpuInstance(order);
      save(checkpoint.with(new Entry(order, piece.id(), false)));
      MigDevice device =
          piece.devices().isEmpty() ? finish(order, piece) : piece.devices().getFirst();
      return new Instance(order, device.uuid(), device.gpuInstanceId(), device.computeInstanceId());
    } catch (NvmlException failure) {
      throw MigException.cannotCut(
          order, failure.getMessage(), !REFUSALS.contains(failure.status()));
    }
  }

  CardState reconcile(Collection<Order> wanted, Predicate<Order> spared) throws MigException {
    save(adopting(wanted).completed());
    removeEach(piece ->
        !isFor(piece, wanted::contains) && (isReleased(piece) || isFor(piece, spared.negate())));
    Map<Order, Instance> instances = new LinkedHashMap<>();
    Map<Order, MigException> failures = new LinkedHashMap<>();
    // Those that exist come first, or a rival for the slices would clear a released one away.
    for (Order order : wanted.stream().sorted(Comparator.comparing(this::isMissing)).toList()) {
      try {
        instances.put(order, cut(order));
      } catch (MigException failure) {
        failures.put(order, failure);
      }
    }
    List<Obstacle> obstacles =
        pieces.stream()
            .filter(piece -> !isFor(piece, wanted::contains))
            .map(piece -> piece.as(kindOf(piece)))
            .sorted(Comparator.comparingInt(Obstacle::start))
            .toList();
    return new CardState(
        mode, Optional.of(layout).filter(_ -> mode.isOn()), instances, failures, obstacles);
  }

  /**
   * Without a complete checkpoint, an instance that is just what an order asks for is taken as its.
   */
  private Checkpoint adopting(Collection<Order> orders) {
    Checkpoint adopted = checkpoint;
    for (Piece piece : checkpoint.complete() ? List.<Piece>of() : pieces) {
      Optional<Order> order = orders.stream().filter(piece::matches).findFirst();
      if (order.isPresent() && checkpoint.entryFor(piece).isEmpty()) {
        LOG.info("Taking {} for that of {}", order.get().inWords(), order.get().owner());
        adopted = adopted.with(new Entry(order.get(), piece.id(), false));
      }
    }
    return adopted;
  }

  private Piece createGpuInstance(Order order) throws MigException, NvmlException {
    MigProfile profile = profileFor(order);
    makeRoom(order, profile);
    // It counts as released until the instance is known, so that a leftover is in nobody's way.
    save(checkpoint.with(Entry.intent(order, true)));
    try {
      Piece piece = new Piece(mig.create(profile, order.start()), List.of());
      pieces.add(piece);
      return piece;
    } catch (NvmlException failure) {
      if (failure.status() == Status.INSUFFICIENT_RESOURCES) {
        save(checkpoint.without(order)); // Whatever has just taken the place is not ours.
      }
      throw failure;
    }
  }

  private MigProfile profileFor(Order order) throws MigException {
    if (!mode.isOn()) {
      String cause =
          switch (mode) {
            case UNSUPPORTED -> "the card has no MIG";
            case ON_AFTER_RESET -> "MIG mode is off until the card is reset";
            default -> "MIG mode is off";
          };
      throw MigException.cannotCut(order, cause, false);
    }
    List<String> names = layout.profiles().stream().map(MigProfile::name).toList();
    MigProfile profile =
        layout
            .profile(order.profile())
            .orElseThrow(() ->
                MigException.cannotCut(
                    order, "the card's profiles are " + String.join(", ", names), false));
    if (!profile.starts().contains(order.start())) {
      throw MigException.cannotCut(order, "that profile starts only at " + profile.starts(), false);
    }
    return profile;
  }

  private void makeRoom(Order order, MigProfile profile) throws MigException {
    removeEach(piece -> piece.overlaps(profile, order.start()) && isReleased(piece));
    Optional<Piece> blocker =
        pieces.stream()
            .filter(piece -> piece.overlaps(profile, order.start()))
            .min(Comparator.comparing(this::kindOf));
    if (blocker.isPresent()) {
      Optional<Entry> entry = checkpoint.entryFor(blocker.get());
      GpuInstance other = blocker.get().hardware();
      throw MigException.cannotCut(
          order,
          "%s at slice %d is in the way, which %s"
              .formatted(
                  other.profile().name(),
                  other.start(),
                  entry
                      .map(ours ->
                          (ours.released() ? "is still in use after " : "belongs to ")
                              + ours.order().owner())
                      .orElse("Merapi did not create")),
          entry.isPresent());
    }
  }

  /** Gives an empty GPU instance its compute instance, or else removes it. */
  private MigDevice finish(Order order, Piece empty) throws MigException, NvmlException {
    try {
      empty.hardware().createComputeInstance();
      Piece whole = Piece.among(mig.devices(), empty.hardware());
      if (!whole.devices().isEmpty()) {
        pieces.set(pieces.indexOf(empty), whole);
        LOG.info("Cut {} for {}", order.inWords(), order.owner());
        return whole.devices().getFirst();
      }
    } catch (NvmlException failure) {
      remove(empty);
      throw failure;
    }
    remove(empty);
    throw MigException.cannotCut(order, "the driver does not list the new instance", true);
  }

  private void removeEach(Predicate<Piece> unwanted) throws MigException {
    for (Piece piece : pieces.stream().filter(unwanted).toList()) {
      remove(piece);
    }
  }

  /** It may stay. It is the driver that refuses to destroy what is in use, without a race. */
  private void remove(Piece piece) throws MigException {
    Entry entry = checkpoint.entryFor(piece).orElseThrow();
    Order order = entry.order();
    save(checkpoint.with(entry.release()));
    try {
      if (!piece.hardware().destroyComputeInstances()) {
        return;
      }
      Piece empty = new Piece(piece.hardware(), List.of());
      pieces.set(pieces.indexOf(piece), empty);
      save(checkpoint.with(Entry.intent(order, true)));
      if (!piece.hardware().destroy()) {
        return;
      }
      pieces.remove(empty);
    } catch (NvmlException failure) {
      LOG.warn("{} stays for now: {}", order.inWords(), failure.getMessage());
      return;
    }
    save(checkpoint.without(order));
    LOG.info("Destroyed {}, which {} had", order.inWords(), order.owner());
  }

  private boolean isFor(Piece piece, Predicate<Order> orders) {
    return checkpoint.entryFor(piece).map(Entry::order).filter(orders).isPresent();
  }

  private boolean isMissing(Order order) {
    return pieces.stream().noneMatch(piece -> isFor(piece, order::equals));
  }

  private boolean isReleased(Piece piece) {
    return checkpoint.entryFor(piece).filter(Entry::released).isPresent();
  }

  private Obstacle.Kind kindOf(Piece piece) {
    return checkpoint
        .entryFor(piece)
        .map(entry -> entry.released() ? Obstacle.Kind.LINGERING : Obstacle.Kind.SPARED)
        .orElse(Obstacle.Kind.FOREIGN);
  }

  private void save(Checkpoint next) throws MigException {
    if (!next.equals(checkpoint)) {
      files.write(uuid, next);
      checkpoint = next;
    }
  }
}
