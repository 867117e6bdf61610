#include "table.h"

#include <stdlib.h>

// Addresses differ only in their middle bits, which the multiplication spreads upwards.
static size_t index_of(const struct table *table, uint64_t key) {
  return table->buckets ? (key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % table->bucket_count : 0;
}

static struct entry **link_to(struct table *table, uint64_t key) {
  struct entry **link =
      table->buckets ? &table->buckets[index_of(table, key)] : &table->only_bucket;
  while (*link && (*link)->key != key) {
    link = &(*link)->next;
  }
  return link;
}

static void grow(struct table *table) {
  struct table larger = {.bucket_count = 4 * table->count};
  larger.buckets = calloc(larger.bucket_count, sizeof *larger.buckets);
  if (!larger.buckets) {
    return;
  }
  for (struct entry *entry = table_next(table, NULL), *next; entry; entry = next) {
    next = table_next(table, entry);
    table_put(&larger, entry->key, entry);
  }
  free(table->buckets);
  *table = larger;
}

void *table_find(struct table *table, uint64_t key) {
  return *link_to(table, key);
}

void *table_remove(struct table *table, uint64_t key) {
  struct entry **link = link_to(table, key), *entry = *link;
  if (entry) {
    *link = entry->next;
    table->count--;
  }
  return entry;
}

void *table_put(struct table *table, uint64_t key, struct entry *entry) {
  struct entry *replaced = table_remove(table, key);
  *entry = (struct entry){.key = key};
  *link_to(table, key) = entry;
  if (++table->count > table->bucket_count + 8) {
    grow(table);
  }
  return replaced;
}

void *table_next(struct table *table, const struct entry *entry) {
  if (entry && entry->next) {
    return entry->next;
  }
  if (!table->buckets) {
    return entry ? NULL : table->only_bucket;
  }
  for (size_t i = entry ? index_of(table, entry->key) + 1 : 0; i < table->bucket_count; i++) {
    if (table->buckets[i]) {
      return table->buckets[i];
    }
  }
  return NULL;
}
