// What the parts of the command simulated-gpus share.
#pragma once

#include "machine.h"

// Prints the message and ends the program.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The machine that the verb works on.
extern struct machine *machine;

// Readers of a verb's words. Each fails if the word is wrong.
long number(const char *what, const char *text, long least, long most);
bool is_first(const char *word, const char *first, const char *second);
int index_of(const char *card);
struct card *card_of(const char *card);
struct instance *instance_of(const char *card, const char *start);

void create_machine(const char *profile_name, int card_count);
void draw_boot_id(void);

enum mig_table { MIG_A30, MIG_A100_40GB, MIG_A100_80GB, MIG_H100, MIG_H200, MIG_X900 };
void load_mig_profiles(struct mig *mig, enum mig_table table);

// The verbs for MIG.
void set_mig(char **words);
void mig_needs_reset(char **words);
void withhold_mig(char **words);
void list_instances(char **words);
void cut(char **words);
void destroy(char **words);
void fail_creation(char **words);
void set_trap(char **words);
void print_calls(char **words);

// Leaves the card as a reset or a new load of the driver does.
void restart_card(struct card *card);
