package io.merapi.gpu.health;

import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.Catalogue;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import io.merapi.gpu.mig.DeviceLender;
import io.merapi.gpu.mig.MigException;
import io.merapi.nvml.Device;
import io.merapi.nvml.Event;
import io.merapi.nvml.Nvml;
import io.merapi.nvml.NvmlException;
import io.merapi.nvml.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes every call to the driver, on one thread.
 *
 * <p>A card cannot be reset while any process has NVML open. So while an idle card waits for a
 * reset, this rests: it opens NVML only for a moment at each look. Events in between are not heard,
 * and the other cards are then judged by their symptoms alone.
 */
final class Examiner {
  private static final Logger LOG = LoggerFactory.getLogger(Examiner.class);
  private static final Duration EVENT_WAIT = Duration.ofMillis(1);

  /** A storm of events must not keep the looks from happening. */
  private static final int MOST_EVENTS_AT_ONCE = 1000;

  /** In periods. Starting NVML is heavy, and a card may wait for days. */
  private static final int LONGEST_REST = 6;

  private final HealthSettings settings;
  private final Xids xids;
  private final String boot = bootId();
  private final long startedAt = System.nanoTime();
  private final Catalogue catalogue;
  private final Map<String, CardHealth> health = new HashMap<>();

  /** Cards from before a restart that have not answered since. A lost card tells no UUID. */
  private final Set<String> awaited;

  private @Nullable Nvml nvml;
  private Map<String, Device> devices = Map.of();
  private Inventory inventory = Inventory.EMPTY;
  private Optional<String> problem = Optional.of("the NVIDIA driver has not answered yet");
  private List<CardUse> useBeforeRest = List.of();
  private long nextLook;
  private long rests;

  Examiner(HealthSettings settings, Set<String> earlierCards, Map<String, String> earlierFaults) {
    this.awaited = new HashSet<>(earlierCards);
    this.settings = settings;
    this.xids = new Xids(settings.ignoredXids(), settings.faultXids());
    this.catalogue = new Catalogue(settings.sysfs());
    earlierFaults.forEach((uuid, text) -> healthOf(uuid).inherit(text));
  }

  GpuState state() {
    Map<String, String> faults = new TreeMap<>();
    health.forEach((uuid, card) -> card.fault().ifPresent(text -> faults.put(uuid, text)));
    return new GpuState(problem, inventory, Collections.unmodifiableMap(faults));
  }

  /** Takes in the events that have come. */
  void listen() {
    if (nvml != null && !takeEvents(nvml)) {
      // NVML fails every further wait, such as when a card is lost. A new session leaves it out.
      letGo();
    }
  }

  void lookIfDue() {
    if (now() < nextLook) {
      return;
    }
    try {
      look();
      problem = Optional.empty();
    } catch (NvmlException e) {
      if (e.status() == Status.DRIVER_NOT_LOADED) {
        health.values().forEach(CardHealth::driverUnloaded);
      }
      stop(e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      LOG.debug("Cannot examine the cards", e);
      stop(Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
    nextLook = now() + Math.min(LONGEST_REST, 1 + rests / CardHealth.MINUTE);
  }

  /** Lets go of the driver, with the reason as the problem until a look succeeds. */
  void stop(String reason) {
    letGo();
    problem = Optional.of(reason);
    nextLook = 0;
    rests = 0;
  }

  List<CardUse> use() {
    if (nvml == null) {
      return useBeforeRest;
    }
    List<CardUse> use = new ArrayList<>();
    for (Gpu card : inventory.cards()) {
      Device device = devices.get(card.uuid());
      try {
        if (device != null) {
          use.add(CardUse.read(card.uuid(), device));
        }
      } catch (NvmlException e) {
        LOG.debug("The use of card {} is not known: {}", card.uuid(), e.getMessage());
      }
    }
    return List.copyOf(use);
  }

  /** While this rests, the work gets a session of its own. */
  <T> T lend(String card, DeviceLender.Work<T> work) throws NvmlException, MigException {
    if (nvml != null) {
      return work.with(nvml.device(card));
    }
    try (Nvml brief = Nvml.open(settings.library().get())) {
      return work.with(brief.device(card));
    }
  }

  /** Ends the session, whose events make the cards busy, until a look that is due at once. */
  void pause() {
    listen();
    letGo();
    nextLook = 0;
  }

  private void look() throws NvmlException {
    if (nvml == null) {
      nvml = Nvml.open(settings.library().get());
    }
    Nvml session = nvml;
    Catalogue.Reading reading = catalogue.read(session);
    Map<String, Checkup> checkups = new HashMap<>();
    for (Gpu card : reading.inventory().cards()) {
      checkups.put(card.uuid(), checkup(session, card, reading));
    }
    // If the driver went away meanwhile, this fails, and no card takes the blame.
    session.deviceCount();
    inventory = reading.inventory();
    devices = reading.devices();
    checkups.forEach((uuid, checkup) -> healthOf(uuid).saw(checkup, now()));
    // A card that is kept from this process is not broken, and needs no reset.
    boolean allRead =
        reading.failures().values().stream()
            .allMatch(failure -> failure.status() == Status.NO_PERMISSION);
    awaited.removeIf(uuid -> allRead || checkups.containsKey(uuid));
    awaited.forEach(uuid -> healthOf(uuid).saw(Checkup.of(Symptom.MISSING, false), now()));
    if (allRead && now() > CardHealth.HOUR) {
      health.keySet().retainAll(checkups.keySet()); // The others have left the machine.
    }
    if (!allRead
        || checkups.keySet().stream().map(this::healthOf).anyMatch(CardHealth::awaitsReset)) {
      List<CardUse> use = use();
      takeEvents(session);
      letGo();
      useBeforeRest = use;
      rests++;
    } else {
      rests = 0;
    }
  }

  private Checkup checkup(Nvml session, Gpu card, Catalogue.Reading reading) {
    Device device = reading.devices().get(card.uuid());
    if (device == null) {
      NvmlException failure = reading.failures().get(card.index());
      return Checkup.of(failure == null ? Symptom.MISSING : Symptom.of(failure), false);
    }
    try {
      session.events().listenTo(device);
    } catch (NvmlException e) {
      return Checkup.of(Symptom.of(e), false);
    }
    return Checkup.read(device, xids);
  }

  /** False if the session can deliver no more. */
  private boolean takeEvents(Nvml session) {
    try {
      for (int taken = 0; taken < MOST_EVENTS_AT_ONCE; taken++) {
        Optional<Event> event = session.events().next(EVENT_WAIT);
        if (event.isEmpty()) {
          break;
        }
        CardHealth card = healthOf(event.get().uuid());
        if (event.get() instanceof Event.Xid xid && card.isNews(xid.number(), now())) {
          String source =
              xid.gpuInstance().isPresent()
                  ? " of GPU instance " + xid.gpuInstance().getAsInt()
                  : "";
          LOG.info("Card {} reports Xid {}{}", xid.uuid(), xid.number(), source);
        }
        card.saw(event.get(), now());
      }
      return true;
    } catch (NvmlException e) {
      LOG.debug("No more events: {}", e.getMessage());
      return false;
    }
  }

  private void letGo() {
    Nvml session = nvml;
    nvml = null;
    devices = Map.of();
    useBeforeRest = List.of();
    if (session != null) {
      session.close();
    }
  }

  private CardHealth healthOf(String uuid) {
    return health.computeIfAbsent(uuid, _ -> new CardHealth(xids, boot));
  }

  /** In periods. */
  private long now() {
    return (System.nanoTime() - startedAt) / settings.period().toNanos();
  }

  private static String bootId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).substring(0, 8);
    } catch (IOException _) {
      return "unknown";
    }
  }
}
