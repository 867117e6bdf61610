#include "ranges.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "complain.h"
#include "grants.h"

// Linux has them since 3.15. Unlike the older kind, they outlive the closing of other descriptors.
#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif

static int folder = -1;
static struct stat identity;

static bool fail(const char *action) {
  COMPLAIN_ONCE("cannot %s the ledger %s: %m. No GPU memory can be allocated", action,
                grants()->state_folder);
  return false;
}

static bool is_the_folder(const struct stat *status) {
  return status->st_dev == identity.st_dev && status->st_ino == identity.st_ino;
}

// The program may have closed our descriptor, and reused its number.
static bool still_open(void) {
  struct stat status;
  return folder >= 0 && fstat(folder, &status) == 0 && is_the_folder(&status);
}

void ranges_close(void) {
  if (still_open()) {
    close(folder);
  }
  folder = -1;
}

bool ranges_open(bool *fresh) {
  const char *path = grants()->state_folder;
  struct stat status;
  if (stat(path, &status) != 0) {
    return fail("find");
  }
  *fresh = !still_open() || !is_the_folder(&status);
  if (!*fresh) {
    return true;
  }
  if (folder >= 0) {
    complain("the ledger %s was closed or replaced. This process enters its memory again", path);
  }
  ranges_close();
  folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return (folder >= 0 && fstat(folder, &identity) == 0) || fail("open");
}

static bool set(short type, int64_t start, int64_t end) {
  struct flock lock = {.l_type = type, .l_start = start, .l_len = end - start};
  return start == end || fcntl(folder, F_OFD_SETLK, &lock) == 0 || fail("write to");
}

bool ranges_hold(struct range range, int64_t bytes) {
  return set(F_RDLCK, range.start, range.start + bytes) &&
         set(F_UNLCK, range.start + bytes, range.end);
}

bool ranges_find(struct range range, struct range *found) {
  *found = (struct range){range.start, range.start};
  if (range.start >= range.end) {
    return true;
  }
  struct flock lock = {.l_type = F_WRLCK, .l_start = range.start, .l_len = range.end - range.start};
  if (fcntl(folder, F_OFD_GETLK, &lock) != 0) {
    return fail("read");
  }
  if (lock.l_type == F_UNLCK) {
    return true;
  }
  if (lock.l_len == 0) {
    COMPLAIN_ONCE("another program has locked the ledger %s. No GPU memory can be allocated",
                  grants()->state_folder);
    return false;
  }
  int64_t end = lock.l_start + lock.l_len;
  found->start = lock.l_start > range.start ? lock.l_start : range.start;
  found->end = end < range.end ? end : range.end;
  return true;
}

// The kernel names any one lock in a range, so there may be more on both sides of it.
bool ranges_count(struct range range, uint64_t *bytes) {
  struct range found;
  if (!ranges_find(range, &found)) {
    return false;
  }
  *bytes += (uint64_t)(found.end - found.start);
  return found.start == found.end ||
         (ranges_count((struct range){range.start, found.start}, bytes) &&
          ranges_count((struct range){found.end, range.end}, bytes));
}
