package io.merapi.nvml;

import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;

/**
 * A session with the driver. While it is open, the driver cannot be unloaded nor a card reset.
 *
 * <p>Any thread may use it and what it hands out. Once it is closed they all fail with {@link
 * Status#UNINITIALIZED}. A broken driver can block any call for ever, and then {@link #close} too.
 */
public final class Nvml implements AutoCloseable {
  private final Binding binding;
  private final Events events;

  private Nvml(Binding binding) {
    this.binding = binding;
    this.events = new Events(binding);
  }

  /** Takes the path of libnvidia-ml.so.1, or a bare name for the system's loader to find. */
  public static Nvml open(String library) throws NvmlException {
    Binding binding = Binding.load(library);
    try {
      binding.require("start NVML", Functions::nvmlInitV2);
    } catch (NvmlException e) {
      binding.unload(_ -> {});
      throw e;
    }
    return new Nvml(binding);
  }

  public String driverVersion() throws NvmlException {
    byte[] version = new byte[Constants.NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
    binding.require(
        "read the driver's version",
        nvml -> nvml.nvmlSystemGetDriverVersion(version, version.length));
    return Binding.text(version);
  }

  /** Includes cards that cannot be reached. */
  public int deviceCount() throws NvmlException {
    var count = new IntByReference();
    binding.require("count the cards", nvml -> nvml.nvmlDeviceGetCountV2(count));
    return count.getValue();
  }

  public Device device(int index) throws NvmlException {
    var handle = new PointerByReference();
    binding.require("reach the card", nvml -> nvml.nvmlDeviceGetHandleByIndexV2(index, handle));
    return new Device(binding, handle.getValue());
  }

  public Device device(String uuid) throws NvmlException {
    var handle = new PointerByReference();
    binding.require("reach the card", nvml -> nvml.nvmlDeviceGetHandleByUUID(uuid, handle));
    return new Device(binding, handle.getValue());
  }

  public Events events() {
    return events;
  }

  /** Waits for the calls under way, and leaves nothing of the driver open or mapped. */
  @Override
  public void close() {
    binding.unload(nvml -> {
      events.free(nvml);
      nvml.nvmlShutdown();
    });
  }
}
