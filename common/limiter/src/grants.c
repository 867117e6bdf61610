#include "grants.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "complain.h"

#define MOUNTED_FOLDER "/usr/local/merapi"
#define BLANKS " \t\r\n"

static struct grants known;

static int find_card(const char *uuid) {
  for (int card = 0; card < known.count; card++) {
    if (strcasecmp(known.cards[card].uuid, uuid) == 0) {
      return card;
    }
  }
  return NO_CARD;
}

static bool is_uuid(const char *word) {
  static const char SHAPE[] = "GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  for (size_t i = 0; i < sizeof SHAPE; i++) {
    if (SHAPE[i] == 'x' ? !isxdigit((unsigned char)word[i]) : word[i] != SHAPE[i]) {
      return false;
    }
  }
  return true;
}

static bool read_number(const char *word, uint64_t most, uint64_t *number) {
  *number = strtoull(word, NULL, 10);
  return word[strspn(word, "0123456789")] == '\0' && *number <= most;
}

// A part without a throttle, or parts that make up the whole card, leave it unthrottled.
static void add_to(struct grant *grant, uint64_t bytes, unsigned percent) {
  grant->memory = grant->memory + bytes < MOST_BYTES ? grant->memory + bytes : MOST_BYTES;
  grant->cores =
      grant->cores && percent && grant->cores + percent < 100 ? grant->cores + percent : 0;
}

// Gives what is wrong with the line, or null.
static const char *read_line(char *line, bool adding) {
  char *rest;
  const char *uuid = strtok_r(line, BLANKS, &rest);
  if (!uuid) {
    return NULL;
  }
  const char *memory = strtok_r(NULL, BLANKS, &rest);
  const char *cores = strtok_r(NULL, BLANKS, &rest);
  uint64_t bytes, percent;
  if (!memory || !cores || strtok_r(NULL, BLANKS, &rest)) {
    return "it is not of the form UUID MEMORY_BYTES CORES_PERCENT";
  }
  if (!is_uuid(uuid)) {
    return "the first word is not a card's UUID";
  }
  if (!read_number(memory, MOST_BYTES, &bytes)) {
    return "the memory is not a whole number of bytes up to 8 TiB";
  }
  if (!read_number(cores, 100, &percent)) {
    return "the cores are not a whole number from 0 to 100";
  }
  int card = find_card(uuid);
  if (card != NO_CARD) {
    if (!adding) {
      return "the card is named twice";
    }
    add_to(&known.cards[card], bytes, (unsigned)percent);
    return NULL;
  }
  if (known.count == MOST_CARDS) {
    return "there are too many cards";
  }
  struct grant *grant = &known.cards[known.count++];
  memcpy(grant->uuid, uuid, sizeof grant->uuid);
  grant->memory = bytes;
  grant->cores = (unsigned)percent % 100;
  return NULL;
}

static bool read_limits(const char *path, bool adding) {
  FILE *file = fopen(path, "re");
  if (!file) {
    complain("cannot read %s: %m. No GPU can be used", path);
    return false;
  }
  char *line = NULL;
  size_t capacity = 0;
  const char *problem = NULL;
  int number = 0;
  for (ssize_t length; !problem && (length = getline(&line, &capacity, file)) > 0; number++) {
    problem = strlen(line) == (size_t)length ? read_line(line, adding) : "it is not plain text";
  }
  bool whole = !problem && !ferror(file) && known.count > 0;
  if (problem) {
    complain("%s, line %d: %s. No GPU can be used", path, number, problem);
  } else if (!whole) {
    complain("%s %s. No GPU can be used", path, ferror(file) ? "cannot be read" : "names no card");
  }
  free(line);
  fclose(file);
  return whole;
}

static int is_visible(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **first, const struct dirent **second) {
  return strcmp((*first)->d_name, (*second)->d_name);
}

// In an order that no locale changes, so that every process numbers the cards alike.
static bool read_parts(const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_visible, by_name);
  if (count <= 0) {
    complain("%s %s. No GPU can be used", folder, count < 0 ? "cannot be read" : "names no card");
  }
  bool whole = count > 0;
  for (int at = 0; at < count; at++) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, entries[at]->d_name);
    whole = whole && read_limits(path, true);
    free(entries[at]);
  }
  free(entries);
  return whole;
}

static bool may_exist(const char *path) {
  return access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

static void load(void) {
  int programs_errno = errno;
  bool mounted = may_exist(MOUNTED_FOLDER "/limits") || may_exist(MOUNTED_FOLDER "/limits.d");
  const char *folder = mounted ? MOUNTED_FOLDER : secure_getenv("MERAPI_LIMITER_DIRECTORY");
  if (folder && *folder) {
    char file[PATH_MAX], parts[PATH_MAX];
    snprintf(file, sizeof file, "%s/limits", folder);
    snprintf(parts, sizeof parts, "%s/limits.d", folder);
    snprintf(known.state_folder, sizeof known.state_folder, "%s/state", folder);
    known.apply = true;
    known.damaged =
        may_exist(file) || !may_exist(parts) ? !read_limits(file, false) : !read_parts(parts);
    for (int card = 0; card < known.count; card++) {
      known.throttled |= known.cards[card].cores != 0;
    }
  }
  errno = programs_errno;
}

const struct grants *grants(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return &known;
}

int card_with_uuid(const char *uuid) {
  return grants()->damaged ? NO_CARD : find_card(uuid);
}
