package io.merapi.gpu.health;

import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.mig.DeviceLender;
import java.util.List;

/** A node's cards, under watch. Only borrowing throws or waits long, whatever the driver does. */
public interface Gpus extends DeviceLender, AutoCloseable {
  /** The latest state, without a call to the driver. */
  GpuState state();

  /** Asks the driver. Cards that do not answer are left out. */
  List<CardUse> use();

  /**
   * Lets go of the driver and its library until {@link #resume}, so that they can be replaced.
   *
   * @param reason becomes the state's problem
   * @return false if a hung call still holds the driver
   */
  boolean release(String reason);

  /** Finds and loads the library anew. Does nothing unless released. */
  void resume();

  @Override
  void close();
}
