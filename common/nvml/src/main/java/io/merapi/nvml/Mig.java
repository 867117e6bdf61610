package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The MIG side of one card. All but the modes need MIG to be on, and a privileged process. */
public final class Mig {
  /** Whether MIG is on now, and whether it will be after the card's next reset. */
  public record Modes(boolean current, boolean pending) {}

  private final Binding binding;
  private final Pointer card;

  Mig(Binding binding, Pointer card) {
    this.binding = binding;
    this.card = card;
  }

  /** Empty if the card or the driver has no MIG. */
  public Optional<Modes> modes() throws NvmlException {
    var current = new IntByReference();
    var pending = new IntByReference();
    return binding.offers(
            "read the MIG mode", nvml -> nvml.nvmlDeviceGetMigMode(card, current, pending))
        ? Optional.of(
            new Modes(
                current.getValue() == Constants.NVML_DEVICE_MIG_ENABLE,
                pending.getValue() == Constants.NVML_DEVICE_MIG_ENABLE))
        : Optional.empty();
  }

  /** Asks for a mode. Only {@link #modes} tells whether it took effect, is pending, or neither. */
  public void requestMode(boolean on) throws NvmlException {
    String action = "switch MIG " + (on ? "on" : "off");
    int mode = on ? Constants.NVML_DEVICE_MIG_ENABLE : Constants.NVML_DEVICE_MIG_DISABLE;
    var activation = new IntByReference(Status.SUCCESS.code());
    int result = binding.attempt(nvml -> nvml.nvmlDeviceSetMigMode(card, mode, activation));
    for (int code : new int[] {result, activation.getValue()}) {
      if (!List.of(Status.SUCCESS, Status.IN_USE, Status.RESET_REQUIRED)
          .contains(Status.of(code))) {
        throw new NvmlException(action, code);
      }
    }
  }

  /** All that the driver lists, be they newer than this program. It takes driver 510 or later. */
  public List<MigProfile> profiles() throws NvmlException {
    List<MigProfile> profiles = new ArrayList<>();
    for (Structs.GpuInstanceProfileInfoV2 info :
        MigLists.profiles(
            binding,
            Structs.GpuInstanceProfileInfoV2::new,
            (nvml, kind, into) -> nvml.nvmlDeviceGetGpuInstanceProfileInfoV(card, kind, into))) {
      List<Structs.GpuInstancePlacement> places = placements(info.id);
      if (!places.isEmpty()) {
        profiles.add(
            new MigProfile(
                Binding.text(info.name).replaceFirst("^MIG ", ""),
                info.id,
                Math.toIntExact(info.memorySizeMB),
                info.sliceCount,
                places.getFirst().size,
                places.stream().map(place -> place.start).sorted().toList(),
                info.instanceCount,
                info.multiprocessorCount,
                new MigProfile.Engines(
                    info.copyEngineCount,
                    info.decoderCount,
                    info.encoderCount,
                    info.jpegCount,
                    info.ofaCount)));
      }
    }
    return List.copyOf(profiles);
  }

  private List<Structs.GpuInstancePlacement> placements(int profileId) throws NvmlException {
    String action = "read the places of a MIG profile";
    var count = new IntByReference();
    boolean placed =
        binding.unless(
            Status.NOT_SUPPORTED,
            action,
            nvml ->
                nvml.nvmlDeviceGetGpuInstancePossiblePlacementsV2(card, profileId, null, count));
    if (!placed || count.getValue() == 0) {
      return List.of();
    }
    var first = new Structs.GpuInstancePlacement();
    var places = (Structs.GpuInstancePlacement[]) first.toArray(count.getValue());
    binding.require(
        action,
        nvml -> nvml.nvmlDeviceGetGpuInstancePossiblePlacementsV2(card, profileId, first, count));
    Arrays.stream(places).forEach(Structure::read);
    return List.of(places);
  }

  /** The card's GPU instances of one profile, whoever made them. */
  public List<GpuInstance> instances(MigProfile profile) throws NvmlException {
    List<GpuInstance> instances = new ArrayList<>();
    for (Pointer handle :
        MigLists.handles(
            binding,
            profile.mostInstances(),
            (nvml, into, count) ->
                nvml.nvmlDeviceGetGpuInstances(card, profile.id(), into, count))) {
      instances.add(new GpuInstance(binding, handle, profile));
    }
    return instances;
  }

  /** Makes a GPU instance, which is of no use until it has a compute instance. */
  public GpuInstance create(MigProfile profile, int start) throws NvmlException {
    var place = new Structs.GpuInstancePlacement();
    place.start = start;
    place.size = profile.memorySlices();
    var handle = new PointerByReference();
    binding.require(
        "create the GPU instance",
        nvml -> nvml.nvmlDeviceCreateGpuInstanceWithPlacement(card, profile.id(), place, handle));
    return new GpuInstance(binding, handle.getValue(), profile);
  }

  public List<MigDevice> devices() throws NvmlException {
    String action = "list the MIG devices";
    var most = new IntByReference();
    binding.require(action, nvml -> nvml.nvmlDeviceGetMaxMigDeviceCount(card, most));
    List<MigDevice> devices = new ArrayList<>();
    for (int index : IntStream.range(0, most.getValue()).toArray()) {
      var found = new PointerByReference();
      if (binding.unless(
          Status.NOT_FOUND,
          action,
          nvml -> nvml.nvmlDeviceGetMigDeviceHandleByIndex(card, index, found))) {
        Pointer handle = found.getValue();
        var gpuInstance = new IntByReference();
        var computeInstance = new IntByReference();
        binding.require(action, nvml -> nvml.nvmlDeviceGetGpuInstanceId(handle, gpuInstance));
        binding.require(
            action, nvml -> nvml.nvmlDeviceGetComputeInstanceId(handle, computeInstance));
        devices.add(
            new MigDevice(
                new Device(binding, handle).uuid(),
                gpuInstance.getValue(),
                computeInstance.getValue()));
      }
    }
    return devices;
  }
}
