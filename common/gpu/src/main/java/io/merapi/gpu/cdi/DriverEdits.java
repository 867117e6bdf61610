package io.merapi.gpu.cdi;

import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Optional;

/** The edits that give a container device nodes and the driver's libraries. */
public interface DriverEdits {
  String VISIBLE_DEVICES = "NVIDIA_VISIBLE_DEVICES";

  /** The {@code cdiVersion} that they need. */
  String version();

  /** Those that every container needs, to be applied first. */
  Edits common();

  /** Those for a container with these cards, none of which has a {@link #gap}. */
  Edits forCards(List<Gpu> cards);

  /**
   * Those for a container with the MIG instances of these UUIDs, but for the cards' and instances'
   * nodes.
   */
  Edits forInstances(List<String> uuids);

  /** Why the card cannot be given to a container, if so. */
  Optional<String> gap(Gpu card);
}
