package io.merapi.gpu.mig;

import io.merapi.nvml.Device;
import io.merapi.nvml.NvmlException;

/**
 * Lends out cards from the process's one session with the driver. Work may run on another thread,
 * so it must take no lock that the borrower holds, and may finish after the borrower has given up.
 */
public interface DeviceLender {
  /** It must not keep the device. */
  interface Work<T> {
    T with(Device device) throws NvmlException, MigException;
  }

  /** Takes the card's UUID. Fails if the driver is absent, hung or let go. */
  <T> T borrow(String card, Work<T> work) throws MigException;

  /** The same, while this process holds nothing else of any card, as a switch of modes needs. */
  <T> T borrowAlone(String card, Work<T> work) throws MigException;
}
