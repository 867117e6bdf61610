// A hash table of records that begin with their entry, so that adding one cannot fail.
// A zeroed table is empty. The caller does the locking.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct entry {
  uint64_t key;
  struct entry *next;
};

struct table {
  struct entry **buckets;
  struct entry *only_bucket; // Serves until there is memory for more.
  size_t bucket_count, count;
};

// These give the record that had the key, or null.
void *table_find(struct table *table, uint64_t key);
void *table_remove(struct table *table, uint64_t key);
void *table_put(struct table *table, uint64_t key, struct entry *entry);

// Gives the record after this one, or the first for null.
void *table_next(struct table *table, const struct entry *entry);

// The body may remove and free the current record.
#define FOR_EACH(type, record, table)                      \
  for (type *record = table_next(table, NULL), *following; \
       record && (following = table_next(table, &record->entry), 1); record = following)
