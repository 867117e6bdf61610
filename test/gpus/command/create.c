// The boards that can be simulated, and how a machine is made of them.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "command.h"

struct profile {
  const char *name, *model;
  unsigned memory_mib, reserved_mib, pci_device;
  int capability_major, multiprocessors;
  enum wiring wiring;
  unsigned nvlinks;
};

// Models and sizes are those that nvidia-smi shows. The reserved part varies with the driver.
static const struct profile PROFILES[] = {
    {"A30", "NVIDIA A30", 24576, 412, 0x20b7, 8, 56, WIRING_BRIDGES, 4},
    {"A100", "NVIDIA A100-SXM4-80GB", 81920, 764, 0x20b2, 8, 108, WIRING_NVSWITCH, 12},
    {"A100-40GB", "NVIDIA A100-SXM4-40GB", 40960, 514, 0x20b0, 8, 108, WIRING_NVSWITCH, 12},
    {"A100-PCIe", "NVIDIA A100 80GB PCIe", 81920, 764, 0x20b5, 8, 108, WIRING_PCIE, 12},
    {"H100", "NVIDIA H100 80GB HBM3", 81559, 470, 0x2330, 9, 132, WIRING_NVSWITCH, 18},
    {"H200", "NVIDIA H200", 143771, 614, 0x2335, 9, 132, WIRING_NVSWITCH, 18},
};

static const struct profile *find_profile(const char *name) {
  char known[128] = "";
  for (size_t i = 0; i < sizeof PROFILES / sizeof *PROFILES; i++) {
    if (strcasecmp(PROFILES[i].name, name) == 0) {
      return &PROFILES[i];
    }
    strcat(strcat(known, " "), PROFILES[i].name);
  }
  fail("there is no profile '%s'. There are:%s", name, known);
}

static void make_folders(char *path) {
  for (char *end = path + 1;; end++) {
    char sign = *end;
    if (sign == '/' || sign == '\0') {
      *end = '\0';
      if (mkdir(path, 0755) != 0 && errno != EEXIST) {
        fail("cannot make %s: %s", path, strerror(errno));
      }
      *end = sign;
    }
    if (sign == '\0') {
      return;
    }
  }
}

static void write_sysfs(const struct card *card) {
  char path[PATH_MAX];
  snprintf(path, sizeof path - sizeof "/numa_node", "%s/sys/bus/pci/devices/0000:%02x:00.0",
           machine_folder(), card->pci_bus);
  make_folders(path);
  FILE *file = fopen(strcat(path, "/numa_node"), "w");
  if (!file || fprintf(file, "%d\n", card->numa_node) < 0 || fclose(file) != 0) {
    fail("cannot write %s: %s", path, strerror(errno));
  }
}

static void draw_uuid(struct card *card) {
  FILE *source = fopen("/dev/urandom", "r");
  if (!source || fread(card->uuid_bytes, sizeof card->uuid_bytes, 1, source) != 1) {
    fail("cannot read /dev/urandom: %s", strerror(errno));
  }
  fclose(source);
  char *end = stpcpy(card->uuid, "GPU");
  for (int i = 0; i < 16; i++) {
    bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    end += sprintf(end, "%s%02x", starts_group ? "-" : "", card->uuid_bytes[i]);
  }
}

// Two cards share a PCIe switch, and four a NUMA node.
static void place(struct card *card, int index, int card_count) {
  card->pci_bus = 0x1a + 0x0e * (unsigned)index;
  card->pci_switch = index / 2;
  card->numa_node = index / 4;
  // As on real boards, minors do not follow the PCI order: each full four is turned by two.
  card->minor = (unsigned)((index | 3) < card_count ? index ^ 2 : index);
}

void restart_card(struct card *card) {
  card->lost = card->reset_required = card->remap_pending = false;
  card->corrected_errors = card->uncorrected_errors = 0;
  card->started_at = machine_now();
}

struct machine *create_machine(const char *profile_name, int card_count) {
  const struct profile *profile = find_profile(profile_name);
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", machine_folder());
  umask(022);
  make_folders(folder);
  struct machine *machine = machine_create();
  if (!machine) {
    fail("cannot make a machine in %s: %s", folder, strerror(errno));
  }
  strcpy(machine->driver_version, "580.95.05");
  machine->cuda_version = 13000;
  machine->wiring = profile->wiring;
  machine->card_count = card_count;
  for (int index = 0; index < card_count; index++) {
    struct card *card = &machine->cards[index];
    draw_uuid(card);
    strcpy(card->model, profile->model);
    card->memory = profile->memory_mib * MIB;
    card->reserved = profile->reserved_mib * MIB;
    card->capability_major = profile->capability_major;
    card->multiprocessors = profile->multiprocessors;
    card->pci_device_id = profile->pci_device << 16 | 0x10de;
    card->nvlinks = profile->nvlinks;
    place(card, index, card_count);
    // The machine has been up for an hour, so that a reset sets the energy counter well back.
    card->started_at = machine_now() - 3600 * SECOND;
    write_sysfs(card);
  }
  machine->format = MACHINE_FORMAT;
  return machine;
}
