package io.merapi.nvml;

import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The structs of nvml.h that we use: {@code MemoryV2} is {@code nvmlMemory_v2_t}. They are public
 * only for JNA's reflection.
 */
final class Structs {
  private Structs() {}

  @Structure.FieldOrder({
    "busIdLegacy",
    "domain",
    "bus",
    "device",
    "pciDeviceId",
    "pciSubSystemId",
    "busId"
  })
  public static final class PciInfo extends Structure {
    public byte[] busIdLegacy = new byte[Constants.NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
    public int domain;
    public int bus;
    public int device;
    public int pciDeviceId;
    public int pciSubSystemId;
    public byte[] busId = new byte[Constants.NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];

    /** NVML pads the domain to eight digits, and sysfs to four. */
    String sysfsName() {
      return Binding.text(busId).toLowerCase(Locale.ROOT).replaceFirst("^0+(?=\\w{4,}:)", "");
    }
  }

  @Structure.FieldOrder({"total", "free", "used"})
  public static final class Memory extends Structure {
    public long total;
    public long free;
    public long used;
  }

  @Structure.FieldOrder({"version", "total", "reserved", "free", "used"})
  public static final class MemoryV2 extends Structure {
    public int version = Constants.NVML_MEMORY_V2;
    public long total;
    public long reserved;
    public long free;
    public long used;
  }

  @Structure.FieldOrder({"gpu", "memory"})
  public static final class Utilization extends Structure {
    public int gpu;
    public int memory;
  }

  @Structure.FieldOrder({"pid", "usedGpuMemory"})
  public static final class ProcessInfoV1 extends Structure {
    public int pid;
    public long usedGpuMemory;
  }

  @Structure.FieldOrder({"pid", "usedGpuMemory", "gpuInstanceId", "computeInstanceId"})
  public static final class ProcessInfoV2 extends Structure {
    public int pid;
    public long usedGpuMemory;
    public int gpuInstanceId;
    public int computeInstanceId;
  }

  @Structure.FieldOrder({"pid", "timeStamp", "smUtil", "memUtil", "encUtil", "decUtil"})
  public static final class ProcessUtilizationSample extends Structure {
    public int pid;
    public long timeStamp;
    public int smUtil;
    public int memUtil;
    public int encUtil;
    public int decUtil;
  }

  @Structure.FieldOrder({
    "fieldId",
    "scopeId",
    "timestamp",
    "latencyUsec",
    "valueType",
    "nvmlReturn",
    "value"
  })
  public static final class FieldValue extends Structure {
    public int fieldId;
    public int scopeId;
    public long timestamp;
    public long latencyUsec;
    public int valueType;
    public int nvmlReturn;
    public long value;
  }

  @Structure.FieldOrder({"clusterUuid", "status", "cliqueId", "state"})
  public static final class GpuFabricInfo extends Structure {
    public byte[] clusterUuid = new byte[Constants.NVML_GPU_FABRIC_UUID_LEN];
    public int status;
    public int cliqueId;
    public byte state;
  }

  @Structure.FieldOrder({"version", "clusterUuid", "status", "cliqueId", "state", "healthMask"})
  public static final class GpuFabricInfoV2 extends Structure {
    public int version = Constants.NVML_GPU_FABRIC_INFO_V2;
    public byte[] clusterUuid = new byte[Constants.NVML_GPU_FABRIC_UUID_LEN];
    public int status;
    public int cliqueId;
    public byte state;
    public int healthMask;
  }

  @Structure.FieldOrder({"device", "eventType", "eventData", "gpuInstanceId", "computeInstanceId"})
  public static final class EventData extends Structure {
    public @Nullable Pointer device;
    public long eventType;
    public long eventData;
    public int gpuInstanceId;
    public int computeInstanceId;
  }

  @Structure.FieldOrder({
    "version",
    "id",
    "isP2pSupported",
    "sliceCount",
    "instanceCount",
    "multiprocessorCount",
    "copyEngineCount",
    "decoderCount",
    "encoderCount",
    "jpegCount",
    "ofaCount",
    "memorySizeMB",
    "name"
  })
  public static final class GpuInstanceProfileInfoV2 extends Structure {
    public int version = Constants.NVML_GPU_INSTANCE_PROFILE_INFO_V2;
    public int id;
    public int isP2pSupported;
    public int sliceCount;
    public int instanceCount;
    public int multiprocessorCount;
    public int copyEngineCount;
    public int decoderCount;
    public int encoderCount;
    public int jpegCount;
    public int ofaCount;
    public long memorySizeMB;
    public byte[] name = new byte[Constants.NVML_DEVICE_NAME_V2_BUFFER_SIZE];
  }

  @Structure.FieldOrder({"start", "size"})
  public static final class GpuInstancePlacement extends Structure {
    public int start;
    public int size;
  }

  @Structure.FieldOrder({"device", "id", "profileId", "placement"})
  public static final class GpuInstanceInfo extends Structure {
    public @Nullable Pointer device;
    public int id;
    public int profileId;
    public GpuInstancePlacement placement = new GpuInstancePlacement();
  }

  @Structure.FieldOrder({
    "id",
    "sliceCount",
    "instanceCount",
    "multiprocessorCount",
    "sharedCopyEngineCount",
    "sharedDecoderCount",
    "sharedEncoderCount",
    "sharedJpegCount",
    "sharedOfaCount"
  })
  public static final class ComputeInstanceProfileInfo extends Structure {
    public int id;
    public int sliceCount;
    public int instanceCount;
    public int multiprocessorCount;
    public int sharedCopyEngineCount;
    public int sharedDecoderCount;
    public int sharedEncoderCount;
    public int sharedJpegCount;
    public int sharedOfaCount;
  }
}
