package io.merapi.nvml;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/** The functions of nvml.h that we call. {@code V2} here is {@code _v2} there. */
interface Functions extends Library {
  int nvmlInitV2();

  int nvmlShutdown();

  int nvmlSystemGetDriverVersion(byte[] version, int length);

  int nvmlSystemGetCudaDriverVersion(IntByReference version);

  int nvmlDeviceGetCountV2(IntByReference count);

  int nvmlDeviceGetHandleByIndexV2(int index, PointerByReference device);

  int nvmlDeviceGetHandleByUUID(String uuid, PointerByReference device);

  int nvmlDeviceGetUUID(Pointer device, byte[] uuid, int length);

  int nvmlDeviceGetName(Pointer device, byte[] name, int length);

  int nvmlDeviceGetBrand(Pointer device, IntByReference brand);

  int nvmlDeviceGetArchitecture(Pointer device, IntByReference architecture);

  int nvmlDeviceGetCudaComputeCapability(
      Pointer device, IntByReference major, IntByReference minor);

  int nvmlDeviceGetMinorNumber(Pointer device, IntByReference minor);

  int nvmlDeviceGetPciInfoV3(Pointer device, Structs.PciInfo pci);

  int nvmlDeviceGetMemoryInfo(Pointer device, Structs.Memory memory);

  int nvmlDeviceGetMemoryInfoV2(Pointer device, Structs.MemoryV2 memory);

  int nvmlDeviceGetUtilizationRates(Pointer device, Structs.Utilization utilization);

  int nvmlDeviceGetProcessUtilization(
      Pointer device,
      Structs.ProcessUtilizationSample first,
      IntByReference count,
      long sinceMicroseconds);

  int nvmlDeviceGetComputeRunningProcesses(
      Pointer device, IntByReference count, Structs.ProcessInfoV1 first);

  int nvmlDeviceGetComputeRunningProcessesV2(
      Pointer device, IntByReference count, Structs.ProcessInfoV2 first);

  int nvmlDeviceGetGraphicsRunningProcesses(
      Pointer device, IntByReference count, Structs.ProcessInfoV1 first);

  int nvmlDeviceGetGraphicsRunningProcessesV2(
      Pointer device, IntByReference count, Structs.ProcessInfoV2 first);

  int nvmlDeviceGetTopologyCommonAncestor(Pointer first, Pointer second, IntByReference level);

  int nvmlDeviceGetNvLinkState(Pointer device, int link, IntByReference active);

  int nvmlDeviceGetNvLinkRemoteDeviceType(Pointer device, int link, IntByReference type);

  int nvmlDeviceGetNvLinkRemotePciInfoV2(Pointer device, int link, Structs.PciInfo pci);

  int nvmlDeviceGetGpuFabricInfo(Pointer device, Structs.GpuFabricInfo fabric);

  int nvmlDeviceGetGpuFabricInfoV(Pointer device, Structs.GpuFabricInfoV2 fabric);

  int nvmlDeviceGetFieldValues(Pointer device, int count, Structs.FieldValue first);

  int nvmlDeviceGetTotalEccErrors(
      Pointer device, int errorType, int counterType, LongByReference count);

  int nvmlDeviceGetRemappedRows(
      Pointer device,
      IntByReference corrected,
      IntByReference uncorrected,
      IntByReference pending,
      IntByReference failed);

  int nvmlDeviceGetTotalEnergyConsumption(Pointer device, LongByReference millijoules);

  int nvmlDeviceGetSupportedEventTypes(Pointer device, LongByReference types);

  int nvmlDeviceRegisterEvents(Pointer device, long types, Pointer set);

  int nvmlEventSetCreate(PointerByReference set);

  int nvmlEventSetFree(Pointer set);

  int nvmlEventSetWait(Pointer set, Structs.EventData data, int milliseconds);

  int nvmlEventSetWaitV2(Pointer set, Structs.EventData data, int milliseconds);

  int nvmlDeviceGetMigMode(Pointer device, IntByReference current, IntByReference pending);

  int nvmlDeviceSetMigMode(Pointer device, int mode, IntByReference activation);

  int nvmlDeviceGetGpuInstanceProfileInfoV(
      Pointer device, int kind, Structs.GpuInstanceProfileInfoV2 info);

  int nvmlDeviceGetGpuInstancePossiblePlacementsV2(
      Pointer device,
      int profileId,
      Structs.@Nullable GpuInstancePlacement first,
      IntByReference count);

  int nvmlDeviceGetGpuInstances(
      Pointer device, int profileId, Pointer[] instances, IntByReference count);

  int nvmlDeviceCreateGpuInstanceWithPlacement(
      Pointer device,
      int profileId,
      Structs.GpuInstancePlacement placement,
      PointerByReference instance);

  int nvmlGpuInstanceGetInfo(Pointer instance, Structs.GpuInstanceInfo info);

  int nvmlGpuInstanceDestroy(Pointer instance);

  int nvmlGpuInstanceGetComputeInstanceProfileInfo(
      Pointer instance, int kind, int engines, Structs.ComputeInstanceProfileInfo info);

  int nvmlGpuInstanceGetComputeInstances(
      Pointer instance, int profileId, Pointer[] computeInstances, IntByReference count);

  int nvmlGpuInstanceCreateComputeInstance(
      Pointer instance, int profileId, PointerByReference computeInstance);

  int nvmlComputeInstanceDestroy(Pointer computeInstance);

  int nvmlDeviceGetMaxMigDeviceCount(Pointer device, IntByReference count);

  int nvmlDeviceGetMigDeviceHandleByIndex(Pointer device, int index, PointerByReference migDevice);

  int nvmlDeviceGetGpuInstanceId(Pointer migDevice, IntByReference id);

  int nvmlDeviceGetComputeInstanceId(Pointer migDevice, IntByReference id);
}
