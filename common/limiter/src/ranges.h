// Numbers that a container's processes share, kept as the lengths of read locks on its state
// folder.
//
// The kernel drops a process's locks when it ends or execs. Read locks keep nobody waiting, need
// only the right to read the folder, and have no contents that could be damaged.
// The caller must not call these from two threads at once.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// From start up to, but without, end.
struct range {
  int64_t start, end;
};

// On failure, all of these say why on the standard error stream.

// Opens the folder, unless it is open and still in its place. Sets fresh if so our locks are gone.
bool ranges_open(bool *fresh);
void ranges_close(void);

// Locks the first bytes of the range, and unlocks the rest.
bool ranges_hold(struct range range, int64_t bytes);

// Gives the part of the range that one other process has locked, which is empty if none has.
bool ranges_find(struct range range, struct range *found);

// Adds how many bytes of the range other processes have locked.
bool ranges_count(struct range range, uint64_t *bytes);
