// A new release of NVIDIA's headers cannot bring a way around the limiter unnoticed.
#include <fnmatch.h>
#include <regex.h>

#include "card.h"

// A name with one of these words is excused only in full, not by a pattern.
#define SUSPECT "Alloc([^a]|$)|Create|Launch|Instantiate|Upload|Load([^ei]|$)|Import|Clone|Retain"

#define TYPE(name, base, version) " " #base "_v" #version " "
#define PER_THREAD_TYPE(name, base, version) " " #base "_v" #version "_ptsz "
static const char WRAPPED_TYPES[] = WRAPPED_CUDA(TYPE) WRAPPED_PER_THREAD(PER_THREAD_TYPE);

static bool is_wrapped(const char *name, const char *ending) {
  char word[256];
  snprintf(word, sizeof word, " %s%s", name, ending);
  return strstr(WRAPPED_TYPES, word);
}

// In the file, a line of reason is followed by indented names.
static bool is_excused(const char *name, bool in_full) {
  FILE *file = fopen(SOURCES "/test/unwrapped.txt", "r");
  bool excused = false;
  for (char line[256], *rest; fgets(line, sizeof line, file);) {
    for (char *word = *line == ' ' ? strtok_r(line, " \n", &rest) : NULL; word;
         word = strtok_r(NULL, " \n", &rest)) {
      excused |= in_full ? strcmp(word, name) == 0 : fnmatch(word, name, 0) == 0;
    }
  }
  fclose(file);
  return excused;
}

TEST(PLAIN_BUILD, every_function_is_wrapped_or_excused) {
  regex_t suspect;
  CHECK(regcomp(&suspect, SUSPECT, REG_EXTENDED | REG_NOSUB) == 0);
  char *names = strdup(shell("grep -oE 'CUDAAPI (\\*PFN_)?cu[A-Za-z0-9]+' -h '" HEADERS
                             "/cuda.h' '" HEADERS "/cudaTypedefs.h' | grep -o 'cu.*' | sort -u"));
  int count = 0, unknown = 0;
  for (char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n"), count++) {
    if (!is_wrapped(name, "_v") && !is_excused(name, regexec(&suspect, name, 0, NULL, 0) == 0)) {
      unknown++;
      fprintf(stderr, "%s is neither in functions.h nor in unwrapped.txt\n", name);
    }
  }
  CHECK(count > 400);
  EQUAL(unknown, 0);
}

TEST(PLAIN_BUILD, a_wrapped_function_is_wrapped_in_every_version) {
  char *types = strdup(shell("grep -oE 'PFN_cu[A-Za-z0-9]+_v[0-9]+(_pt..)?' '" HEADERS
                             "/cudaTypedefs.h' | cut -c 5-"));
  int count = 0;
  for (char *type = strtok(types, "\n"); type; type = strtok(NULL, "\n")) {
    if (is_wrapped(strndupa(type, strcspn(type, "_")), "_v")) {
      count++;
      if (!is_wrapped(type, " ")) {
        FAIL("%s is not in functions.h", type);
      }
    }
  }
  CHECK(count > 80);
}
