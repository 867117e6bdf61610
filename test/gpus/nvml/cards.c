// What the cards are, and where.
#include <stdio.h>
#include <string.h>

#include "library.h"

enum { FIRST_NVSWITCH_BUS = 0xf8, NVSWITCHES = 6 };

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
  REQUIRE(check_driver());
  if (!count) {
    return NVML_ERROR_INVALID_ARGUMENT;
  }
  *count = (unsigned)machine->card_count;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
  REQUIRE(check_driver());
  REQUIRE(check_card(index < MOST_CARDS ? device_at((int)index) : NULL, device));
  *device = device_at((int)index);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device) {
  REQUIRE(check_driver());
  for (int index = 0; uuid && index < machine->card_count; index++) {
    if (strcmp(machine->cards[index].uuid.text, uuid) == 0) {
      return nvmlDeviceGetHandleByIndex_v2((unsigned)index, device);
    }
    FOR_EACH_INSTANCE(instance, &machine->cards[index].mig) {
      if (instance->compute.exists && strcmp(instance->compute.uuid.text, uuid) == 0) {
        REQUIRE(check_card(device_at(index), device));
        *device = device_for(instance);
        return NVML_SUCCESS;
      }
    }
  }
  return uuid ? NVML_ERROR_NOT_FOUND : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length) {
  struct instance *instance = instance_behind(device);
  if (instance) {
    REQUIRE(pass_call());
  }
  REQUIRE(check_card(instance ? parent_of(instance) : device, uuid));
  return copy_text(instance ? instance->compute.uuid.text : card_of(device)->uuid.text, uuid,
                   length);
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
  REQUIRE(check_card(device, name));
  return copy_text(card_of(device)->model, name, length);
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *minor) {
  REQUIRE(check_card(device, minor));
  *minor = card_of(device)->minor;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetBrand(nvmlDevice_t device, nvmlBrandType_t *brand) {
  REQUIRE(check_card(device, brand));
  *brand = NVML_BRAND_NVIDIA;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  REQUIRE(check_card(device, minor ? major : NULL));
  *major = card_of(device)->capability_major;
  *minor = card_of(device)->capability_minor;
  return NVML_SUCCESS;
}

static void describe_position(unsigned bus, unsigned device_id, nvmlPciInfo_t *pci) {
  *pci = (nvmlPciInfo_t){.bus = bus, .pciDeviceId = device_id};
  sprintf(pci->busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT, 0, bus & 0xff, 0);
  sprintf(pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, 0, bus & 0xff, 0);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
  REQUIRE(check_card(device, pci));
  describe_position(card_of(device)->pci_bus, card_of(device)->pci_device_id, pci);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTopologyCommonAncestor(nvmlDevice_t first, nvmlDevice_t second,
                                                 nvmlGpuTopologyLevel_t *level) {
  REQUIRE(check_card(first, level));
  REQUIRE(check_card(second, level));
  if (first == second) {
    *level = NVML_TOPOLOGY_INTERNAL;
  } else if (card_of(first)->pci_switch == card_of(second)->pci_switch) {
    *level = NVML_TOPOLOGY_SINGLE;
  } else {
    bool near = card_of(first)->numa_node == card_of(second)->numa_node;
    *level = near ? NVML_TOPOLOGY_NODE : NVML_TOPOLOGY_SYSTEM;
  }
  return NVML_SUCCESS;
}

// A bridge joins the two cards of a PCIe switch.
static bool is_linked(nvmlDevice_t device) {
  return machine->wiring == WIRING_NVSWITCH ||
         (machine->wiring == WIRING_BRIDGES && (index_of(device) ^ 1) < machine->card_count);
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link,
                                      nvmlEnableState_t *active) {
  REQUIRE(check_card(device, active));
  if (link >= card_of(device)->nvlinks) {
    return link < NVML_NVLINK_MAX_LINKS ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT;
  }
  *active = is_linked(device) ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED;
  return NVML_SUCCESS;
}

static nvmlReturn_t check_active_link(nvmlDevice_t device, unsigned link, const void *result) {
  nvmlEnableState_t active;
  REQUIRE(nvmlDeviceGetNvLinkState(device, link, result ? &active : NULL));
  return active ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t device, unsigned link,
                                                 nvmlPciInfo_t *pci) {
  REQUIRE(check_active_link(device, link, pci));
  if (machine->wiring == WIRING_NVSWITCH) {
    describe_position(FIRST_NVSWITCH_BUS + link % NVSWITCHES, 0x1af110de, pci);
  } else {
    struct card *peer = &machine->cards[index_of(device) ^ 1];
    describe_position(peer->pci_bus, peer->pci_device_id, pci);
  }
  return NVML_SUCCESS;
}

#ifndef OLD_DRIVER
nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned link,
                                                 nvmlIntNvLinkDeviceType_t *type) {
  REQUIRE(check_active_link(device, link, type));
  bool to_switch = machine->wiring == WIRING_NVSWITCH;
  *type = to_switch ? NVML_NVLINK_DEVICE_TYPE_SWITCH : NVML_NVLINK_DEVICE_TYPE_GPU;
  return NVML_SUCCESS;
}

// Cards register with a fabric from Hopper on.
nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t device, nvmlGpuFabricInfoV_t *result) {
  REQUIRE(check_card(device, result));
  const struct card *card = card_of(device);
  if (result->version != nvmlGpuFabricInfo_v2) {
    return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  }
  if (card->capability_major < 9) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  nvmlGpuFabricInfo_v2_t fabric = {
      .version = nvmlGpuFabricInfo_v2,
      .cliqueId = card->fabric_clique,
      .state = card->fabric_registering ? NVML_GPU_FABRIC_STATE_IN_PROGRESS
                                        : NVML_GPU_FABRIC_STATE_COMPLETED,
  };
  memcpy(fabric.clusterUuid, card->fabric_cluster, sizeof fabric.clusterUuid);
  memcpy(result, &fabric, sizeof fabric);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetArchitecture(nvmlDevice_t device,
                                       nvmlDeviceArchitecture_t *architecture) {
  REQUIRE(check_card(device, architecture));
  // From Hopper on, NVML's number is CUDA's major version.
  int major = card_of(device)->capability_major;
  *architecture = major == 8 ? NVML_DEVICE_ARCH_AMPERE : (unsigned)major;
  return NVML_SUCCESS;
}
#endif
