// The command simulated-gpus, which makes a simulated machine and breaks and mends it.
#include <errno.h>
#include <inttypes.h>
#include <nvml.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

enum { ALL_CARDS = -1, DEFAULT_PATIENCE_SECONDS = 30 };

struct machine *machine;

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("simulated-gpus: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

long number(const char *what, const char *text, long least, long most) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end || value < least || value > most) {
    fail("%s is '%s', not a number from %ld to %ld", what, text, least, most);
  }
  return value;
}

bool is_first(const char *word, const char *first, const char *second) {
  if (strcmp(word, first) != 0 && strcmp(word, second) != 0) {
    fail("'%s' is neither %s nor %s", word, first, second);
  }
  return strcmp(word, first) == 0;
}

int index_of(const char *name) {
  for (int index = 0; index < machine->card_count; index++) {
    char minor[16];
    sprintf(minor, "%u", machine->cards[index].minor);
    if (strcmp(name, minor) == 0 || strcmp(name, machine->cards[index].uuid.text) == 0) {
      return index;
    }
  }
  fail("no card has the minor or UUID '%s'", name);
}

struct card *card_of(const char *name) {
  return &machine->cards[index_of(name)];
}

static void raise_event(const char *card, int instance, uint64_t type, uint64_t data) {
  struct event event = {index_of(card), type, data, instance};
  int lock = machine_lock();
  machine->events[machine->event_count % KEPT_EVENTS] = event;
  machine->event_count++;
  machine_unlock(lock);
}

static bool has_users(int card) {
  struct card_user users[MOST_PROCESSES];
  for (int index = 0; index < machine->card_count; index++) {
    if ((card == ALL_CARDS || card == index) && machine_users(index, users) > 0) {
      return true;
    }
  }
  return false;
}

static void await_no_clients(int card, const char *seconds) {
  long patience = seconds ? number("the wait", seconds, 0, 3600) : DEFAULT_PATIENCE_SECONDS;
  uint64_t deadline = machine_now() + (uint64_t)patience * SECOND;
  for (;;) {
    const char *client = has_users(card) ? "CUDA" : machine_driver_is_held() ? "NVML" : NULL;
    if (!client) {
      return;
    }
    if (machine_now() >= deadline) {
      fail("the %s is in use by a client of %s", card == ALL_CARDS ? "driver" : "card", client);
    }
    usleep(2000);
  }
}

static void create(char **words) {
  create_machine(words[0], (int)number("the count", words[1], 0, MOST_CARDS));
}

static void list(char **words) {
  (void)words;
  for (int minor = 0; minor < machine->card_count; minor++) {
    char name[16];
    sprintf(name, "%d", minor);
    struct card *card = card_of(name);
    printf("%d\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\n", minor, card->uuid.text, card->model,
           card->memory / MIB, machine_used(index_of(name)) / MIB);
  }
}

static void shrink(char **words) {
  struct card *card = card_of(words[0]);
  long most = (long)((card->memory - card->reserved) / MIB);
  card->memory -= (uint64_t)number("the amount", words[1], 0, most) * MIB;
}

static void fabric(char **words) {
  struct card *card = card_of(words[0]);
  const char *digits = words[1];
  for (size_t i = 0; i < sizeof card->fabric_cluster; i++, digits += 2) {
    digits += *digits == '-';
    if (strlen(words[1]) != 36 || strlen(digits) < 2 ||
        sscanf(digits, "%2hhx", &card->fabric_cluster[i]) != 1) {
      fail("the cluster is '%s', not a UUID", words[1]);
    }
  }
  card->fabric_clique = (unsigned)number("the clique", words[2], 0, UINT32_MAX);
  card->fabric_registering = words[3] && is_first(words[3], "registering", "registered");
}

static void xid(char **words) {
  raise_event(words[0], words[2] ? instance_of(words[0], words[2])->id : WHOLE_CARD,
              nvmlEventTypeXidCriticalError, (uint64_t)number("the Xid", words[1], 0, 999));
}

static void ecc(char **words) {
  if (is_first(words[1], "single", "double")) {
    card_of(words[0])->corrected_errors++;
    raise_event(words[0], WHOLE_CARD, nvmlEventTypeSingleBitEccError, 0);
  } else {
    card_of(words[0])->uncorrected_errors++;
    raise_event(words[0], WHOLE_CARD, nvmlEventTypeDoubleBitEccError, 0);
  }
}

static void remap(char **words) {
  struct card *card = card_of(words[0]);
  *(is_first(words[1], "pending", "failed") ? &card->remap_pending : &card->remap_failed) = true;
}

static void lose(char **words) {
  raise_event(words[0], WHOLE_CARD, nvmlEventTypeXidCriticalError, 79);
  card_of(words[0])->lost = true;
}

static void require_reset(char **words) {
  card_of(words[0])->reset_required = true;
}

static void reset(char **words) {
  await_no_clients(index_of(words[0]), words[1]);
  restart_card(card_of(words[0]));
}

static void unload_driver(char **words) {
  await_no_clients(ALL_CARDS, words[0]);
  machine->driver = DRIVER_ABSENT;
}

static void lose_driver(char **words) {
  (void)words;
  machine->driver = DRIVER_ABSENT;
}

static void mismatch_driver(char **words) {
  (void)words;
  machine->driver = DRIVER_MISMATCHED;
}

static void hang_driver(char **words) {
  machine->driver = is_first(words[0], "on", "off") ? DRIVER_HUNG : DRIVER_LOADED;
}

static void load_driver(char **words) {
  if (words[0]) {
    if (strlen(words[0]) >= sizeof machine->driver_version) {
      fail("the version '%s' is too long", words[0]);
    }
    strcpy(machine->driver_version, words[0]);
  }
  for (int index = 0; index < machine->card_count; index++) {
    restart_card(&machine->cards[index]);
  }
  machine->driver_loads++;
  machine->driver = DRIVER_LOADED;
}

static void reboot(char **words) {
  load_driver(words);
  draw_boot_id();
}

static void occupy(char **words) {
  int card = index_of(words[0]);
  uint64_t bytes = (uint64_t)number("the amount", words[1], 0, 1 << 20) * MIB;
  uint64_t percent = (uint64_t)number("the percentage", words[2], 0, 100);
  if (words[3] && is_first(words[3], "graphics", "compute")) {
    machine_attach_graphics(card);
  }
  if (!machine_allocate(card, bytes)) {
    fail("the card has not %s MiB free", words[1]);
  }
  puts("ready");
  fflush(stdout);
  // It keeps to the clock, so that a busy host does not lower the percentage.
  for (uint64_t due = machine_now();; due += 100 * MILLISECOND) {
    while (machine_now() < due) {
      usleep(10000);
    }
    machine_run(card, percent * MILLISECOND);
  }
}

static void occupy_instance(char **words) {
  machine_enter(index_of(words[0]), instance_of(words[0], words[1])->id);
  occupy((char *[]){words[0], "256", "0", NULL});
}

static const struct verb {
  const char *name, *arguments;
  int least, most;
  void (*run)(char **words);
  const char *effect;
} VERBS[] = {
    {"create", "PROFILE COUNT", 2, 2, create, "make a machine of A30, A100, H100, H200... cards"},
    {"list", "", 0, 0, list, "print minor, UUID, model, MiB and used MiB"},
    {"shrink", "CARD MIB", 2, 2, shrink, "give a card less memory than its like"},
    {"fabric", "CARD UUID ID [registering]", 3, 4, fabric, "join an NVLink cluster and clique"},
    {"occupy", "CARD MIB PERCENT [graphics]", 3, 4, occupy, "hold memory and work until killed"},
    {"xid", "CARD NUMBER [START]", 2, 3, xid, "raise an Xid event, and nothing else"},
    {"ecc", "CARD single|double", 2, 2, ecc, "count and raise an ECC error"},
    {"remap", "CARD pending|failed", 2, 2, remap, "mark a row; a failure outlasts resets"},
    {"lose", "CARD", 1, 1, lose, "drop a card off the bus"},
    {"require-reset", "CARD", 1, 1, require_reset, "make a card ask for a reset"},
    {"reset", "CARD [SECONDS]", 1, 2, reset, "wait until no client has the card, and reset it"},
    {"unload-driver", "[SECONDS]", 0, 1, unload_driver, "wait until it has no client, and unload"},
    {"lose-driver", "", 0, 0, lose_driver, "take the driver from under its clients"},
    {"mismatch-driver", "", 0, 0, mismatch_driver, "make library and kernel module differ"},
    {"hang-driver", "on|off", 1, 1, hang_driver, "block NVML's calls, or let them go on"},
    {"load-driver", "[VERSION]", 0, 1, load_driver, "load the driver anew, which resets all cards"},
    {"reboot", "", 0, 0, reboot, "the same, with a new boot id"},
    {"mig", "CARD on|off", 2, 2, set_mig, "set MIG mode, and drop the instances"},
    {"mig-needs-reset", "CARD", 1, 1, mig_needs_reset, "let a new MIG mode wait for a reset"},
    {"withhold-mig", "CARD on|off", 2, 2, withhold_mig, "treat NVML's callers as unprivileged"},
    {"instances", "", 0, 0, list_instances, "print the MIG instances"},
    {"cut", "CARD PROFILE START [bare]", 3, 4, cut, "make an instance"},
    {"destroy", "CARD START", 2, 2, destroy, "destroy an idle instance"},
    {"occupy-instance", "CARD START", 2, 2, occupy_instance, "use an instance until killed"},
    {"fail-creation", "CARD gpu|compute|off", 2, 2, fail_creation, "refuse new instances"},
    {"trap", "ACTION [N] [changes]", 1, 3, set_trap, "kill, stop or fail the Nth MIG call, or off"},
    {"calls", "", 0, 0, print_calls, "print how many points the trap has counted"},
};

static const struct verb *const VERBS_END = VERBS + sizeof VERBS / sizeof *VERBS;

static void print_usage(FILE *out) {
  fputs(
      "Usage: simulated-gpus VERB ...\n"
      "The machine is the folder $MERAPI_SIMULATED_GPUS. A CARD is a minor or a UUID.\n\n",
      out);
  for (const struct verb *verb = VERBS; verb < VERBS_END; verb++) {
    fprintf(out, "  %-17s%-29s%s\n", verb->name, verb->arguments, verb->effect);
  }
}

int main(int count, char **words) {
  if (count < 2 || strcmp(words[1], "--help") == 0) {
    print_usage(count < 2 ? stderr : stdout);
    return count < 2;
  }
  for (const struct verb *verb = VERBS; verb < VERBS_END; verb++) {
    if (strcmp(verb->name, words[1]) != 0) {
      continue;
    }
    if (count - 2 < verb->least || count - 2 > verb->most) {
      fail("usage: simulated-gpus %s %s", verb->name, verb->arguments);
    }
    if (verb->run != create && !(machine = machine_open())) {
      fail("cannot open a machine in %s: %s. Make one with 'create'", machine_folder(),
           strerror(errno));
    }
    verb->run(words + 2);
    return 0;
  }
  fail("there is no verb '%s'. See --help", words[1]);
}
