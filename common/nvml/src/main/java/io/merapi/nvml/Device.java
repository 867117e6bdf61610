package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** One card. An empty answer means that this card or driver does not tell. */
public final class Device {
  /** Before driver 510, {@code used} includes what the driver keeps for itself. */
  public record MemoryBytes(long total, long used) {}

  /**
   * A card's active NVLinks.
   *
   * @param peers the bus id at the far end of each link that is not known to end in a switch
   */
  public record NvLinks(List<String> peers, int toSwitches) {}

  /** Whether a bad row of memory waits for a reset to be replaced, or one ever could not be. */
  public record RowRemapping(boolean pending, boolean failed) {}

  private final Binding binding;
  private final Pointer handle;

  Device(Binding binding, Pointer handle) {
    this.binding = binding;
    this.handle = handle;
  }

  Pointer handle() {
    return handle;
  }

  public String uuid() throws NvmlException {
    byte[] uuid = new byte[Constants.NVML_DEVICE_UUID_V2_BUFFER_SIZE];
    binding.require("read the UUID", nvml -> nvml.nvmlDeviceGetUUID(handle, uuid, uuid.length));
    return Binding.text(uuid);
  }

  public String model() throws NvmlException {
    byte[] name = new byte[Constants.NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    binding.require("read the model", nvml -> nvml.nvmlDeviceGetName(handle, name, name.length));
    return Binding.text(name);
  }

  public int minor() throws NvmlException {
    var minor = new IntByReference();
    binding.require("read the minor", nvml -> nvml.nvmlDeviceGetMinorNumber(handle, minor));
    return minor.getValue();
  }

  /** As sysfs spells it: {@code 0000:1a:00.0}. */
  public String busId() throws NvmlException {
    var pci = new Structs.PciInfo();
    binding.require("read the PCI position", nvml -> nvml.nvmlDeviceGetPciInfoV3(handle, pci));
    return pci.sysfsName();
  }

  public Traits traits() throws NvmlException {
    return Traits.read(binding, handle);
  }

  public Mig mig() {
    return new Mig(binding, handle);
  }

  public boolean migEnabled() throws NvmlException {
    return mig().modes().filter(Mig.Modes::current).isPresent();
  }

  public MemoryBytes memory() throws NvmlException {
    String action = "read the amounts of memory";
    var memory = new Structs.MemoryV2();
    if (binding.offers(action, nvml -> nvml.nvmlDeviceGetMemoryInfoV2(handle, memory))) {
      return new MemoryBytes(memory.total, memory.used);
    }
    var older = new Structs.Memory();
    binding.require(action, nvml -> nvml.nvmlDeviceGetMemoryInfo(handle, older));
    return new MemoryBytes(older.total, older.used);
  }

  public OptionalInt busyPercent() throws NvmlException {
    var rates = new Structs.Utilization();
    return binding.offers(
            "read the utilisation", nvml -> nvml.nvmlDeviceGetUtilizationRates(handle, rates))
        ? OptionalInt.of(rates.gpu)
        : OptionalInt.empty();
  }

  public Processes processes() {
    return new Processes(binding, handle);
  }

  public Optional<Ancestor> commonAncestor(Device other) throws NvmlException {
    var level = new IntByReference();
    return binding.offers(
            "read the PCIe topology",
            nvml -> nvml.nvmlDeviceGetTopologyCommonAncestor(handle, other.handle, level))
        ? Coded.find(Ancestor.values(), level.getValue())
        : Optional.empty();
  }

  public NvLinks nvLinks() throws NvmlException {
    String action = "read the NVLinks";
    List<String> peers = new ArrayList<>();
    int toSwitches = 0;
    for (int link : activeLinks()) {
      var type = new IntByReference();
      var pci = new Structs.PciInfo();
      if (binding.offers(
              action, nvml -> nvml.nvmlDeviceGetNvLinkRemoteDeviceType(handle, link, type))
          && type.getValue() == Constants.NVML_NVLINK_DEVICE_TYPE_SWITCH) {
        toSwitches++;
      } else if (binding.offers(
          action, nvml -> nvml.nvmlDeviceGetNvLinkRemotePciInfoV2(handle, link, pci))) {
        peers.add(pci.sysfsName());
      }
    }
    // Older drivers do not say what is at the end of a link, but may count the switches' links.
    if (toSwitches == 0 && !peers.isEmpty()) {
      toSwitches = field(Constants.NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT).orElse(0);
    }
    return new NvLinks(List.copyOf(peers), toSwitches);
  }

  private List<Integer> activeLinks() throws NvmlException {
    List<Integer> active = new ArrayList<>();
    for (int link : IntStream.range(0, Constants.NVML_NVLINK_MAX_LINKS).toArray()) {
      var state = new IntByReference();
      if (offersNumbered(
              "read the NVLinks", nvml -> nvml.nvmlDeviceGetNvLinkState(handle, link, state))
          && state.getValue() == Constants.NVML_FEATURE_ENABLED) {
        active.add(link);
      }
    }
    return active;
  }

  public Optional<Fabric> fabric() throws NvmlException {
    String action = "read the fabric information";
    var info = new Structs.GpuFabricInfoV2();
    if (binding.offers(action, nvml -> nvml.nvmlDeviceGetGpuFabricInfoV(handle, info))) {
      return Fabric.of(info.clusterUuid, info.cliqueId, info.state, info.status);
    }
    var older = new Structs.GpuFabricInfo();
    return binding.offers(action, nvml -> nvml.nvmlDeviceGetGpuFabricInfo(handle, older))
        ? Fabric.of(older.clusterUuid, older.cliqueId, older.state, older.status)
        : Optional.empty();
  }

  /** Since the driver last started the card. */
  public OptionalLong uncorrectedEccErrors() throws NvmlException {
    var count = new LongByReference();
    return binding.offers(
            "read the ECC counter",
            nvml ->
                nvml.nvmlDeviceGetTotalEccErrors(
                    handle,
                    Constants.NVML_MEMORY_ERROR_TYPE_UNCORRECTED,
                    Constants.NVML_VOLATILE_ECC,
                    count))
        ? OptionalLong.of(count.getValue())
        : OptionalLong.empty();
  }

  /** Since the driver last started the card. */
  public OptionalLong energyMillijoules() throws NvmlException {
    var energy = new LongByReference();
    return binding.offers(
            "read the energy counter",
            nvml -> nvml.nvmlDeviceGetTotalEnergyConsumption(handle, energy))
        ? OptionalLong.of(energy.getValue())
        : OptionalLong.empty();
  }

  /** A card does not tell while it has MIG instances. */
  public Optional<RowRemapping> rowRemapping() throws NvmlException {
    var pending = new IntByReference();
    var failed = new IntByReference();
    return binding.offers(
            "read the remapped rows",
            nvml ->
                nvml.nvmlDeviceGetRemappedRows(
                    handle, new IntByReference(), new IntByReference(), pending, failed))
        ? Optional.of(new RowRemapping(pending.getValue() != 0, failed.getValue() != 0))
        : Optional.empty();
  }

  public Optional<RecoveryAction> recoveryAction() throws NvmlException {
    OptionalInt code = field(Constants.NVML_FI_DEV_GET_GPU_RECOVERY_ACTION);
    return code.isPresent()
        ? Coded.find(RecoveryAction.values(), code.getAsInt())
        : Optional.empty();
  }

  /** For fields that hold a small integer, which is in the union's low half whatever its type. */
  private OptionalInt field(int id) throws NvmlException {
    var field = new Structs.FieldValue();
    field.fieldId = id;
    boolean answered =
        offersNumbered("read field " + id, nvml -> nvml.nvmlDeviceGetFieldValues(handle, 1, field));
    return answered && field.nvmlReturn == Status.SUCCESS.code()
        ? OptionalInt.of((int) field.value)
        : OptionalInt.empty();
  }

  /** A driver calls the number of a link or field invalid if it is newer than the driver. */
  private boolean offersNumbered(String action, ToIntFunction<Functions> call)
      throws NvmlException {
    return binding.offers(
        action,
        nvml -> {
          int code = call.applyAsInt(nvml);
          return code == Status.INVALID_ARGUMENT.code() ? Status.NOT_SUPPORTED.code() : code;
        });
  }
}
