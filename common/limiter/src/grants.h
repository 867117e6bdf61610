// What the container may use, from its limits file.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

// A card is known by its place among the grants, which is the same in every process.
enum { MOST_CARDS = 32, NO_CARD = -1, UUID_LENGTH = 40 };

// More than any card has.
#define MOST_BYTES (UINT64_C(1) << 43)

struct grant {
  char uuid[UUID_LENGTH + 1];
  uint64_t memory;
  unsigned cores; // In percent. It is 0 if launches are not throttled.
};

struct grants {
  bool apply;   // Otherwise there is no limits file, and the limiter does nothing.
  bool damaged; // The file cannot be read, so no card may be used.
  bool throttled;
  int count;
  struct grant cards[MOST_CARDS];
  char state_folder[PATH_MAX];
};

// Reads the file on the first call.
const struct grants *grants(void);

// NO_CARD if it is not granted.
int card_with_uuid(const char *uuid);
