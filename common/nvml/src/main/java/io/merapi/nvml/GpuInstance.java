package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** A part of a card. Do not keep it: once it is destroyed, its handle can stand for another. */
public final class GpuInstance {
  private final Binding binding;
  private final Pointer handle;
  private final MigProfile profile;
  private final int id;
  private final int start;

  GpuInstance(Binding binding, Pointer handle, MigProfile profile) throws NvmlException {
    var info = new Structs.GpuInstanceInfo();
    binding.require("read a GPU instance", nvml -> nvml.nvmlGpuInstanceGetInfo(handle, info));
    this.binding = binding;
    this.handle = handle;
    this.profile = profile;
    this.id = info.id;
    this.start = info.placement.start;
  }

  public int id() {
    return id;
  }

  public MigProfile profile() {
    return profile;
  }

  /** Its first memory slice. */
  public int start() {
    return start;
  }

  /**
   * Makes one compute instance of all of it. Profiles with the same slices can differ in their
   * multiprocessors, and a driver may list one that has too many.
   */
  public void createComputeInstance() throws NvmlException {
    String action = "create the compute instance";
    Optional<Structs.ComputeInstanceProfileInfo> largest =
        computeProfiles().stream()
            .filter(info -> info.sliceCount <= profile.computeSlices())
            .max(
                Comparator.<Structs.ComputeInstanceProfileInfo, Boolean>comparing(
                        info -> info.multiprocessorCount <= profile.multiprocessors())
                    .thenComparingInt(info -> info.multiprocessorCount)
                    .thenComparingInt(info -> info.sliceCount));
    if (largest.isEmpty()) {
      throw new NvmlException(action, Status.NOT_SUPPORTED, "the driver lists no profile for it");
    }
    binding.require(
        action,
        nvml ->
            nvml.nvmlGpuInstanceCreateComputeInstance(
                handle, largest.get().id, new PointerByReference()));
  }

  /** False if one is in use, and so stays. */
  public boolean destroyComputeInstances() throws NvmlException {
    for (Structs.ComputeInstanceProfileInfo info : computeProfiles()) {
      for (Pointer compute :
          MigLists.handles(
              binding,
              info.instanceCount,
              (nvml, into, count) ->
                  nvml.nvmlGpuInstanceGetComputeInstances(handle, info.id, into, count))) {
        if (!destroyUnlessBusy(
            "destroy the compute instance", nvml -> nvml.nvmlComputeInstanceDestroy(compute))) {
          return false;
        }
      }
    }
    return true;
  }

  /** False if it is in use or has a compute instance, and so stays. */
  public boolean destroy() throws NvmlException {
    return destroyUnlessBusy(
        "destroy the GPU instance", nvml -> nvml.nvmlGpuInstanceDestroy(handle));
  }

  private boolean destroyUnlessBusy(String action, ToIntFunction<Functions> call)
      throws NvmlException {
    return binding.unless(
        Status.IN_USE,
        action,
        nvml -> {
          int code = call.applyAsInt(nvml);
          return code == Status.NOT_FOUND.code() ? Status.SUCCESS.code() : code;
        });
  }

  private List<Structs.ComputeInstanceProfileInfo> computeProfiles() throws NvmlException {
    return MigLists.profiles(
        binding,
        Structs.ComputeInstanceProfileInfo::new,
        (nvml, kind, into) ->
            nvml.nvmlGpuInstanceGetComputeInstanceProfileInfo(
                handle, kind, Constants.NVML_COMPUTE_INSTANCE_ENGINE_PROFILE_SHARED, into));
  }
}
