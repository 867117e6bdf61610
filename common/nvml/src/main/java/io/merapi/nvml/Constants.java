package io.merapi.nvml;

/**
 * The constants of nvml.h that we use, but for those in enums. Camel case there is capitals here.
 */
final class Constants {
  static final int NVML_VALUE_NOT_AVAILABLE = -1;
  static final int NVML_FEATURE_ENABLED = 1;
  static final int NVML_DEVICE_MIG_DISABLE = 0;
  static final int NVML_DEVICE_MIG_ENABLE = 1;
  static final int NVML_COMPUTE_INSTANCE_ENGINE_PROFILE_SHARED = 0;
  static final int NVML_MEMORY_V2 = 0x02000028;
  static final int NVML_GPU_FABRIC_INFO_V2 = 0x02000024;
  static final int NVML_GPU_INSTANCE_PROFILE_INFO_V2 = 0x02000098;

  static final int NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE = 32;
  static final int NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE = 16;
  static final int NVML_DEVICE_UUID_V2_BUFFER_SIZE = 96;
  static final int NVML_DEVICE_NAME_V2_BUFFER_SIZE = 96;
  static final int NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE = 80;
  static final int NVML_GPU_FABRIC_UUID_LEN = 16;

  static final int NVML_NVLINK_MAX_LINKS = 18;
  static final int NVML_NVLINK_DEVICE_TYPE_SWITCH = 2;

  static final int NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1;
  static final int NVML_VOLATILE_ECC = 0;

  static final int NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT = 147;
  static final int NVML_FI_DEV_GET_GPU_RECOVERY_ACTION = 230;

  static final long NVML_EVENT_TYPE_SINGLE_BIT_ECC_ERROR = 0x1;
  static final long NVML_EVENT_TYPE_DOUBLE_BIT_ECC_ERROR = 0x2;
  static final long NVML_EVENT_TYPE_XID_CRITICAL_ERROR = 0x8;

  private Constants() {}
}
