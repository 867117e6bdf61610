package io.merapi.nvml;

import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;

/** The functions of nvml.h that we call. {@code V2} here is {@code _v2} there. */
interface Functions extends Library {
  int nvmlInitV2();

  int nvmlShutdown();

  int nvmlSystemGetDriverVersion(byte[] version, int length);

  int nvmlDeviceGetCountV2(IntByReference count);

  int nvmlDeviceGetHandleByIndexV2(int index, PointerByReference device);

  int nvmlDeviceGetUUID(Pointer device, byte[] uuid, int length);

  int nvmlDeviceGetName(Pointer device, byte[] name, int length);

  int nvmlDeviceGetMinorNumber(Pointer device, IntByReference minor);

  int nvmlDeviceGetPciInfoV3(Pointer device, Structs.PciInfo pci);

  int nvmlDeviceGetMigMode(Pointer device, IntByReference current, IntByReference pending);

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
}
