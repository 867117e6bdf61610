# Builds the CUDA limiter into target/. See docs/limiter.md.

ROOT := $(abspath ../..)
TOOLS := $(or $(MERAPI_TOOLS),$(ROOT)/.tools)
SYSROOT := $(TOOLS)/sysroot

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes \
  -Wundef -Wvla -Werror
COMPILE := $(CC) -std=gnu11 -D_GNU_SOURCE -g -pthread $(WARNINGS) -isystem $(TOOLS)/cuda/include
OLD_GLIBC := --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -L$(SYSROOT)/lib64
LIBRARY := -shared -fPIC -fvisibility=hidden -Wl,--version-script=src/exports.map,-z,now,-z,nodelete -ldl

# A recipe that builds the sources among the prerequisites. The rename keeps builds that run side by
# side, and programs that have the old file mapped, from seeing half a file.
link = mkdir -p $(@D) && $(COMPILE) $(filter %.c %.S,$^) $(1) -o $@.$$$$ && mv $@.$$$$ $@

.PHONY: all clean format headers lint
all: target/libmerapi-limiter.so

headers:
	@$(ROOT)/scripts/headers

target/libmerapi-limiter.so: $(wildcard src/*) Makefile | headers
	@$(call link,-O2 $(OLD_GLIBC) $(LIBRARY) -z defs)

C_FILES = $(shell find $(ROOT)/common $(ROOT)/test -name target -prune -o -name '*.[ch]' -print)

lint: all
	@$(ROOT)/scripts/tools clang-format
	@$(TOOLS)/bin/clang-format --dry-run --Werror $(C_FILES)

format:
	@$(ROOT)/scripts/tools clang-format
	@$(TOOLS)/bin/clang-format -i $(C_FILES)

clean:
	rm -rf target
