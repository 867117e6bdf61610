// The boards that can be simulated, and how a machine is made of them.
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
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
  enum mig_table mig;
};

// Models and sizes are those that nvidia-smi shows. The reserved part varies with the driver.
static const struct profile PROFILES[] = {
    {"A30", "NVIDIA A30", 24576, 412, 0x20b7, 8, 56, WIRING_BRIDGES, 4, MIG_A30},
    {"A100", "NVIDIA A100-SXM4-80GB", 81920, 764, 0x20b2, 8, 108, WIRING_NVSWITCH, 12,
     MIG_A100_80GB},
    {"A100-40GB", "NVIDIA A100-SXM4-40GB", 40960, 514, 0x20b0, 8, 108, WIRING_NVSWITCH, 12,
     MIG_A100_40GB},
    {"A100-PCIe", "NVIDIA A100 80GB PCIe", 81920, 764, 0x20b5, 8, 108, WIRING_PCIE, 12,
     MIG_A100_80GB},
    {"H100", "NVIDIA H100 80GB HBM3", 81559, 470, 0x2330, 9, 132, WIRING_NVSWITCH, 18, MIG_H100},
    {"H200", "NVIDIA H200", 143771, 614, 0x2335, 9, 132, WIRING_NVSWITCH, 18, MIG_H200},
    // Invented, to stand for a model that is newer than every program that meets it.
    {"X900", "NVIDIA X900 96GB", 98304, 640, 0x3f00, 19, 144, WIRING_PCIE, 0, MIG_X900},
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

// Opens a file in the machine's folder, for finish to close.
__attribute__((format(printf, 1, 2))) static FILE *start_file(const char *format, ...) {
  char path[PATH_MAX];
  size_t used =
      (size_t)snprintf(path, sizeof path / 2, "%s/", machine_folder()) % (sizeof path / 2);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path + used, sizeof path - used, format, arguments);
  va_end(arguments);
  char *last_slash = strrchr(path, '/');
  *last_slash = '\0';
  make_folders(path);
  *last_slash = '/';
  FILE *file = fopen(path, "w");
  if (!file) {
    fail("cannot write %s: %s", path, strerror(errno));
  }
  return file;
}

static void finish(FILE *file) {
  if (ferror(file) || fclose(file) != 0) {
    fail("cannot write in %s: %s", machine_folder(), strerror(errno));
  }
}

static void write_sysfs(const struct card *card) {
  FILE *file = start_file("sys/bus/pci/devices/0000:%02x:00.0/numa_node", card->pci_bus);
  fprintf(file, "%d\n", card->numa_node);
  finish(file);
}

static void write_procfs(int card_count) {
  FILE *file = start_file("proc/devices");
  fprintf(file,
          "Character devices:\n  1 mem\n195 nvidia\n195 nvidiactl\n235 nvidia-caps-imex-channels\n"
          "%d nvidia-caps\n510 nvidia-uvm\n\nBlock devices:\n  7 loop\n",
          CAPABILITY_MAJOR);
  finish(file);
  file = start_file("proc/driver/nvidia-caps/mig-minors");
  fputs("config 1\nmonitor 2\n", file);
  for (unsigned minor = 0; minor < (unsigned)card_count; minor++) {
    for (int id = 0; id < MOST_INSTANCES; id++) {
      unsigned first = mig_capability(minor, id);
      fprintf(file, "gpu%u/gi%d/access %u\n", minor, id, first);
      for (unsigned compute = 0; compute < CAPABILITIES_PER_INSTANCE - 1; compute++) {
        fprintf(file, "gpu%u/gi%d/ci%u/access %u\n", minor, id, compute, first + 1 + compute);
      }
    }
  }
  finish(file);
}

static void draw_uuid(struct uuid *uuid, const char *prefix) {
  FILE *source = fopen("/dev/urandom", "r");
  if (!source || fread(uuid->bytes, sizeof uuid->bytes, 1, source) != 1) {
    fail("cannot read /dev/urandom: %s", strerror(errno));
  }
  fclose(source);
  spell_uuid(uuid, prefix);
}

void draw_boot_id(void) {
  struct uuid id;
  draw_uuid(&id, "");
  FILE *file = start_file("proc/sys/kernel/random/boot_id");
  fprintf(file, "%s\n", id.text);
  finish(file);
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
  mig_restart(&card->mig);
}

void create_machine(const char *profile_name, int card_count) {
  const struct profile *profile = find_profile(profile_name);
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", machine_folder());
  umask(022);
  make_folders(folder);
  machine = machine_create();
  if (!machine) {
    fail("cannot make a machine in %s: %s", folder, strerror(errno));
  }
  strcpy(machine->driver_version, "580.95.05");
  machine->cuda_version = 13000;
  machine->wiring = profile->wiring;
  machine->card_count = card_count;
  for (int index = 0; index < card_count; index++) {
    struct card *card = &machine->cards[index];
    draw_uuid(&card->uuid, "GPU-");
    strcpy(card->model, profile->model);
    card->memory = profile->memory_mib * MIB;
    card->reserved = profile->reserved_mib * MIB;
    card->capability_major = profile->capability_major;
    card->multiprocessors = profile->multiprocessors;
    card->pci_device_id = profile->pci_device << 16 | 0x10de;
    card->nvlinks = profile->nvlinks;
    load_mig_profiles(&card->mig, profile->mig);
    place(card, index, card_count);
    // The machine has been up for an hour, so that a reset sets the energy counter well back.
    card->started_at = machine_now() - 3600 * SECOND;
    write_sysfs(card);
  }
  write_procfs(card_count);
  draw_boot_id();
  machine->format = MACHINE_FORMAT;
}
