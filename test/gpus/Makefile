# Builds the simulated GPUs into target/. See docs/simulated-gpus.md.

ROOT := $(abspath ../..)
TOOLS := $(or $(MERAPI_TOOLS),$(ROOT)/.tools)
SYSROOT := $(TOOLS)/sysroot

# The old glibc lets the results load in any image.
COMPILE := $(CC) -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra -Werror -pthread \
  --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -L$(SYSROOT)/lib64 \
  -isystem $(TOOLS)/cuda/include -Imachine
SHARED := -shared -fPIC -Wl,-z,defs -Wl,-Bsymbolic
MACHINE := $(wildcard machine/*)

# A recipe that links the C files among the prerequisites, with more flags. The rename keeps builds
# that run side by side, and programs that have the old file mapped, from seeing half a file.
link = mkdir -p $(@D) && $(COMPILE) $(filter %.c,$^) $(1) -o $@.$$$$ && mv $@.$$$$ $@

.PHONY: all clean headers
all: target/simulated-gpus target/libnvidia-ml.so.1 target/old-driver/libnvidia-ml.so.1

headers:
	@$(ROOT)/scripts/headers

target/simulated-gpus: $(wildcard command/*) $(MACHINE) Makefile | headers
	$(call link)

target/old-driver/libnvidia-ml.so.1: VARIANT := -DOLD_DRIVER
target/libnvidia-ml.so.1 target/old-driver/libnvidia-ml.so.1: $(wildcard nvml/*) $(MACHINE) Makefile | headers
	$(call link,$(SHARED) $(VARIANT) -Xlinker -soname=libnvidia-ml.so.1)

clean:
	rm -rf target

-include cuda/rules.mk
