// Ends, holds or fails the caller at a chosen point among the MIG calls.
#include <signal.h>
#include <unistd.h>

#include "library.h"

// No signals: the first process of a container is deaf to those that it sends itself.
static nvmlReturn_t pass(bool counts) {
  struct trap *trap = &machine->trap;
  uint64_t passed = counts ? ++trap->passed : trap->passed;
  if (passed < trap->springs_at) {
    return NVML_SUCCESS;
  }
  if (trap->action == TRAP_KILL) {
    trap->action = TRAP_OFF;
    _exit(128 + SIGKILL);
  }
  while (trap->action == TRAP_STOP && trap->passed >= trap->springs_at) {
    usleep(2000);
  }
  return trap->action == TRAP_FAIL && trap->passed >= trap->springs_at ? NVML_ERROR_UNKNOWN
                                                                       : NVML_SUCCESS;
}

nvmlReturn_t pass_call(void) {
  REQUIRE(check_driver());
  return pass(!machine->trap.at_changes);
}

nvmlReturn_t pass_change(void) {
  return pass(machine->trap.at_changes);
}
