// What the parts of the command simulated-gpus share.
#pragma once

#include "machine.h"

// Prints the message and ends the program.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct machine *create_machine(const char *profile_name, int card_count);

// Leaves the card as a reset or a new load of the driver does.
void restart_card(struct card *card);
