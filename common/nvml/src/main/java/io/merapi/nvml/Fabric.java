package io.merapi.nvml;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;

/**
 * A card's place in an NVLink fabric. Cards with the same cluster and clique reach each other, also
 * from one machine to another.
 *
 * @param status how the card's registration ended, once its state is {@link State#COMPLETED}
 */
public record Fabric(UUID cluster, long clique, State state, Status status) {
  /** How far the card's registration with the fabric manager is. */
  public enum State implements Coded {
    NOT_SUPPORTED(0),
    NOT_STARTED(1),
    IN_PROGRESS(2),
    COMPLETED(3);

    private final int code;

    State(int code) {
      this.code = code;
    }

    @Override
    public int code() {
      return code;
    }
  }

  static Optional<Fabric> of(byte[] cluster, int clique, byte state, int status) {
    var bytes = ByteBuffer.wrap(cluster);
    var uuid = new UUID(bytes.getLong(), bytes.getLong());
    return Coded.find(State.values(), state)
        .filter(known -> known != State.NOT_SUPPORTED)
        .map(known -> new Fabric(uuid, Integer.toUnsignedLong(clique), known, Status.of(status)));
  }

  /**
   * As NVIDIA's label {@code nvidia.com/gpu.clique} spells it. Empty until the card is registered,
   * and where the fabric ends at the machine's own switches, which shows as a cluster of zeros.
   */
  public Optional<String> domain() {
    return state == State.COMPLETED && status == Status.SUCCESS && !cluster.equals(new UUID(0, 0))
        ? Optional.of(cluster + "." + clique)
        : Optional.empty();
  }
}
