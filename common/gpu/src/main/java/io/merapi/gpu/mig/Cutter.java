package io.merapi.gpu.mig;

import io.merapi.nvml.Device;
import io.merapi.nvml.NvmlException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Cuts MIG instances one at a time, while their neighbours run, and destroys them when they are
 * unwanted and idle. It never destroys one that it did not create.
 *
 * <p>It keeps nothing in memory, and reads the card and its checkpoint at each call, so a start
 * after a crash is like any other call. Calls can take seconds. Any thread may make them.
 */
public final class Cutter {
  private interface Task<T> {
    T on(OpenCard card) throws MigException;
  }

  private final DeviceLender lender;
  private final CheckpointFiles files;

  /**
   * Does not touch the cards yet.
   *
   * @param folder for the checkpoints, on the host. Only one process may use it at a time.
   * @param procfs {@code /proc}
   */
  public Cutter(DeviceLender lender, Path folder, Path procfs) {
    this(lender, new CheckpointFiles(folder, procfs));
  }

  Cutter(DeviceLender lender, CheckpointFiles files) {
    this.lender = lender;
    this.files = files;
  }

  public Mode mode(String card) throws MigException {
    return lender.borrow(card, device -> Mode.read(device.mig()));
  }

  /** Empty unless MIG is on. It changes nothing. */
  public Optional<Layout> layout(String card) throws MigException {
    return lender.borrow(card, device -> Layout.read(device.mig()));
  }

  /**
   * Gives the order's instance, and makes it if there is none. A failure leaves nothing, or if the
   * driver fails too, nothing that {@link #reconcile} would not clear away.
   */
  public Instance cut(Order order) throws MigException {
    return perform(order.card(), card -> card.cut(order));
  }

  /**
   * Makes a card's instances those that are wanted, as far as it can. Call it before the first cut.
   * If the checkpoint is missing or damaged, instances that match a wanted order are taken as its,
   * and all others as foreign.
   *
   * @param wanted every order that the caller knows to live, and no older a list than the last cut.
   *     Those for other cards are ignored.
   * @param spared unwanted orders whose instances must stay, such as another daemon's. It is asked
   *     on the lender's thread.
   */
  public CardState reconcile(String card, Collection<Order> wanted, Predicate<Order> spared)
      throws MigException {
    List<Order> here =
        wanted.stream().filter(order -> order.card().equals(card)).distinct().toList();
    return perform(card, open -> open.reconcile(here, spared));
  }

  /** Switches MIG mode if the card has no process and no instance. Its minor can change. */
  public ModeSwitch switchMode(String card, boolean on) throws MigException {
    Mode mode = mode(card);
    if (mode == Mode.UNSUPPORTED && on) {
      throw new MigException("card " + card + " has no MIG", false);
    }
    ModeSwitch standing = ModeSwitch.of(mode, on);
    // Looking first spares the lender's session while the card stays busy.
    if (standing == ModeSwitch.DONE || !lender.borrow(card, Cutter::isIdle)) {
      return standing;
    }
    return lender.borrowAlone(
        card,
        device -> {
          if (isIdle(device)) {
            device.mig().requestMode(on);
          }
          return ModeSwitch.of(Mode.read(device.mig()), on);
        });
  }

  private static boolean isIdle(Device device) throws NvmlException {
    Optional<Layout> layout = Layout.read(device.mig());
    return device.processes().memoryBytes().isEmpty()
        && (layout.isEmpty() || Piece.readAll(device.mig(), layout.get()).isEmpty());
  }

  private <T> T perform(String card, Task<T> task) throws MigException {
    return lender.borrow(
        card,
        device -> {
          synchronized (files) {
            return task.on(new OpenCard(card, device.mig(), files));
          }
        });
  }
}
