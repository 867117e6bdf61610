package io.merapi.gpu.mig;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which instances of one card are ours. The hardware cannot say: it knows no owners.
 *
 * @param boot the kernel's boot id. No instance outlasts a boot.
 * @param complete false from the loss of a checkpoint until the card is reconciled
 */
record Checkpoint(String boot, boolean complete, List<Entry> entries) {
  /**
   * One instance of ours.
   *
   * <p>An entry is an <i>intent</i>, without an id, from before its GPU instance is created until
   * before its compute instance is, and again on the way back. So whenever the GPU instance may be
   * absent, the entry lays claim only to an empty one, and never to what another has put there.
   *
   * @param released its owner is done with it
   */
  record Entry(Order order, int gpuInstanceId, boolean released) {
    private static final int NO_ID = -1;

    static Entry intent(Order order, boolean released) {
      return new Entry(order, NO_ID, released);
    }

    Entry release() {
      return new Entry(order, gpuInstanceId, true);
    }

    boolean claims(Piece piece) {
      return piece.matches(order)
          && (gpuInstanceId == NO_ID ? piece.devices().isEmpty() : gpuInstanceId == piece.id());
    }
  }

  Checkpoint {
    entries =
        entries.stream().sorted(Comparator.comparingInt(entry -> entry.order().start())).toList();
  }

  Optional<Entry> entryFor(Piece piece) {
    return entries.stream().filter(entry -> entry.claims(piece)).findFirst();
  }

  Checkpoint with(Entry entry) {
    return keeping(Stream.concat(without(entry.order()).entries.stream(), Stream.of(entry)));
  }

  Checkpoint without(Order order) {
    return keeping(entries.stream().filter(entry -> !entry.order().equals(order)));
  }

  /** Without the entries whose instance has gone, or never came to be. */
  Checkpoint onlyFor(List<Piece> pieces) {
    return keeping(entries.stream().filter(entry -> pieces.stream().anyMatch(entry::claims)));
  }

  Checkpoint completed() {
    return new Checkpoint(boot, true, entries);
  }

  private Checkpoint keeping(Stream<Entry> kept) {
    return new Checkpoint(boot, complete, kept.toList());
  }
}
