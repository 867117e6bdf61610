// The verbs that show and change MIG instances, as an administrator with nvidia-smi would.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "command.h"

enum { MOST_SLICES = 32 };

// The place of a word in a list that ends with null.
static int choice(const char *word, const char *const *words, const char *in_words) {
  for (int at = 0; words[at]; at++) {
    if (strcmp(word, words[at]) == 0) {
      return at;
    }
  }
  fail("'%s' is not %s", word, in_words);
}

static struct instance *starting_at(struct card *card, long start) {
  FOR_EACH_INSTANCE(instance, &card->mig) {
    if (instance->start == start) {
      return instance;
    }
  }
  return NULL;
}

struct instance *instance_of(const char *card, const char *start) {
  struct instance *instance =
      starting_at(card_of(card), number("the start", start, 0, MOST_SLICES));
  if (!instance) {
    fail("no instance starts at slice %s", start);
  }
  return instance;
}

void set_mig(char **words) {
  struct mig *mig = &card_of(words[0])->mig;
  mig->on_after_reset = is_first(words[1], "on", "off");
  if (mig->on != mig->on_after_reset) {
    mig_restart(mig);
  }
}

void mig_needs_reset(char **words) {
  card_of(words[0])->mig.switch_needs_reset = true;
}

void withhold_mig(char **words) {
  card_of(words[0])->mig.withheld = is_first(words[1], "on", "off");
}

void list_instances(char **words) {
  (void)words;
  int lock = machine_lock();
  for (int minor = 0; minor < machine->card_count; minor++) {
    char name[16];
    sprintf(name, "%d", minor);
    for (int start = 0; start < MOST_SLICES; start++) {
      const struct instance *instance = starting_at(card_of(name), start);
      if (instance) {
        bool whole = instance->compute.exists;
        printf("%d\t%s\t%d\t%u\t%d\t%s\t%s\t%d\t%u\n", minor, instance->profile.name, start,
               instance->profile.memory_slices, instance->id, whole ? "0" : "-",
               whole ? instance->compute.uuid.text : "-",
               machine_count_users(index_of(name), instance->id),
               whole ? instance->compute.multiprocessors : 0);
      }
    }
  }
  machine_unlock(lock);
}

static const struct mig_profile *profile_named(const struct mig *mig, const char *name) {
  FOR_EACH_PROFILE(profile, mig) {
    if (strcmp(profile->name, name) == 0) {
      return profile;
    }
  }
  fail("the card has no MIG profile '%s'", name);
}

void cut(char **words) {
  struct card *card = card_of(words[0]);
  const struct mig_profile *profile = profile_named(&card->mig, words[1]);
  unsigned start = (unsigned)number("the start", words[2], 0, MOST_SLICES);
  bool bare = words[3] && is_first(words[3], "bare", "whole");
  if (!card->mig.on) {
    fail("MIG mode is off");
  }
  int lock = machine_lock();
  struct instance *instance =
      mig_may_start(profile, start) ? mig_create(&card->mig, profile, start) : NULL;
  if (!instance) {
    fail("there is no room for %s at slice %u", profile->name, start);
  }
  if (!bare) {
    mig_create_compute(&card->mig, instance, &card->uuid, mig_compute_kind(profile->compute_slices),
                       profile->multiprocessors);
  }
  machine_unlock(lock);
}

void destroy(char **words) {
  int lock = machine_lock();
  struct instance *instance = instance_of(words[0], words[1]);
  if (machine_count_users(index_of(words[0]), instance->id) > 0) {
    fail("the instance is in use");
  }
  instance->exists = instance->compute.exists = false;
  machine_unlock(lock);
}

void fail_creation(char **words) {
  card_of(words[0])->mig.refusal =
      choice(words[1], (const char *[]){"off", "gpu", "compute", NULL}, "gpu, compute or off");
}

void set_trap(char **words) {
  struct trap *trap = &machine->trap;
  enum trap_action action = choice(words[0], (const char *[]){"off", "kill", "stop", "fail", NULL},
                                   "kill, stop, fail or off");
  trap->action = TRAP_OFF;
  trap->passed = 0;
  trap->springs_at = words[1] ? (uint64_t)number("the call", words[1], 1, INT32_MAX) : 1;
  trap->at_changes = words[1] && words[2] && is_first(words[2], "changes", "calls");
  trap->action = action;
}

void print_calls(char **words) {
  (void)words;
  printf("%" PRIu64 "\n", machine->trap.passed);
}
