#include "driver.h"

// A program built with AddressSanitizer would otherwise refuse to start behind a preloaded library.
__attribute__((visibility("default"))) const char *__asan_default_options(void);

UNSANITIZED const char *__asan_default_options(void) {
  return "verify_asan_link_order=0";
}
