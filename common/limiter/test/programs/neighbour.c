#include "neighbour.h"

#include <dlfcn.h>

// The variable keeps the call from becoming a jump, which would hide the caller.
void *look_up(void *handle, const char *name) {
  void *volatile found = dlsym(handle, name);
  return found;
}

#ifdef AS_local
int only_local;
#endif

#ifdef AS_plugin
int cuMemFree_v2(void);
int cuMemFree_v2(void) {
  return 0;
}
#endif
