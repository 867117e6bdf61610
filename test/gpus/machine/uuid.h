// A UUID as CUDA gives it, and as NVML does.
#pragma once

#include <stdio.h>
#include <string.h>

struct uuid {
  unsigned char bytes[16];
  char text[48];
};

// Writes the text from the bytes.
static inline void spell_uuid(struct uuid *uuid, const char *prefix) {
  char *end = stpcpy(uuid->text, prefix);
  for (int i = 0; i < 16; i++) {
    end += sprintf(end, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid->bytes[i]);
  }
}
