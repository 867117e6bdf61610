# Builds the CUDA limiter into target/. See docs/limiter.md.

ROOT := $(abspath ../..)
TOOLS := $(or $(MERAPI_TOOLS),$(ROOT)/.tools)
SYSROOT := $(TOOLS)/sysroot

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes \
  -Wundef -Wvla -Werror
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -g -pthread $(WARNINGS) -isystem $(TOOLS)/cuda/include
OLD_GLIBC = --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -L$(SYSROOT)/lib64
LIBRARY := -shared -fPIC -fvisibility=hidden -Wl,--version-script=src/exports.map,-z,now,-z,nodelete -ldl

# A recipe that builds the sources among the prerequisites. The rename keeps builds that run side by
# side, and programs that have the old file mapped, from seeing half a file.
link = mkdir -p $(@D) && $(COMPILE) $(filter %.c %.S,$^) $(1) -o $@.$$$$ && mv $@.$$$$ $@

.PHONY: all benchmark clean cross-compiler format gpus headers lint programs test test-programs
all: target/libmerapi-limiter.so

headers:
	@$(ROOT)/scripts/headers

cross-compiler:
	@$(ROOT)/scripts/cross-compiler

FOR_ARM64 := target/arm64/libmerapi-limiter.so
$(FOR_ARM64): override CC := $(TOOLS)/arm64/bin/aarch64-conda-linux-gnu-gcc
$(FOR_ARM64): SYSROOT := $(TOOLS)/arm64/aarch64-conda-linux-gnu/sysroot
$(FOR_ARM64): | cross-compiler

# Without these paths in it, every clone builds the same bytes.
NO_PATHS = $(foreach folder,$(CURDIR) $(TOOLS) $(realpath $(TOOLS)),-ffile-prefix-map=$(folder)=.)
target/libmerapi-limiter.so $(FOR_ARM64): $(wildcard src/*) Makefile | headers
	@$(call link,-O2 $(OLD_GLIBC) $(LIBRARY) $(NO_PATHS) -z defs)

GPUS := $(ROOT)/test/gpus
PROBE := $(GPUS)/cuda/probe
SIDE_BY_SIDE = $(MAKE) --no-print-directory --jobs $(shell nproc)
SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_thread := -fsanitize=thread

# The programs name no folder for NVIDIA's libraries, and so take whichever the loader finds.
DRIVER := -I$(PROBE) -L$(GPUS)/target -l:libcuda.so.1 -ldl
TESTS := $(wildcard test/*.[ch] src/*.h) src/pace.c $(PROBE)/paths.h target/paths.o Makefile
TEST_FLAGS := -iquote src -DSOURCES='"$(CURDIR)"' -DSYSROOT='"$(SYSROOT)"' -DHEADERS='"$(TOOLS)/cuda/include"' \
  target/paths.o $(DRIVER) -l:libnvidia-ml.so.1
NEIGHBOURS := $(patsubst %,target/lib%.so,first second local plugin)

test:
	@$(SIDE_BY_SIDE) test-programs
	@LD_LIBRARY_PATH=$(GPUS)/target target/limiter-tests --simulated $(GPUS)/target $(ONLY)

benchmark:
	@$(SIDE_BY_SIDE) all target/benchmark
	@export LD_LIBRARY_PATH=$(GPUS)/target MERAPI_SIMULATED_GPUS=target/gpus; \
	  $(GPUS)/target/simulated-gpus create a100 1 >/dev/null && target/benchmark

# With these, target/ can be copied to a machine with a real card.
programs: all target/limiter-tests target/benchmark target/cuda-probe

test-programs: programs $(foreach build,address thread,target/$(build)/libmerapi-limiter.so target/$(build)/limiter-tests) \
  target/bystander target/other-driver/libcuda.so.1

gpus: headers
	@$(MAKE) --silent --directory $(GPUS)

$(GPUS)/target/cuda-probe: gpus ;

target/cuda-probe: $(GPUS)/target/cuda-probe
	@mkdir -p $(@D) && cp $< $@

target/%/libmerapi-limiter.so: $(wildcard src/*) Makefile | headers
	@$(call link,$(SANITIZE_$*) $(LIBRARY))

target/paths.o: $(PROBE)/paths.c $(PROBE)/paths.h Makefile | headers
	@$(call link,-c $(OLD_GLIBC))

target/limiter-tests: $(TESTS) | gpus
	@$(call link,$(OLD_GLIBC) $(TEST_FLAGS))

target/%/limiter-tests: $(TESTS) | gpus
	@$(call link,$(SANITIZE_$*) $(TEST_FLAGS))

target/benchmark: test/programs/benchmark.c target/paths.o | gpus
	@$(call link,-O2 $(OLD_GLIBC) target/paths.o $(DRIVER))

target/bystander: test/programs/bystander.c $(NEIGHBOURS)
	@$(call link,$(OLD_GLIBC) -Ltarget -Xlinker --no-as-needed -lfirst -lsecond -ldl -Xlinker -rpath='$$ORIGIN')

target/libplugin.so: LINKED := -Xlinker --no-as-needed $(DRIVER)
$(NEIGHBOURS): target/lib%.so: $(wildcard test/programs/neighbour.*) Makefile | gpus
	@$(call link,$(OLD_GLIBC) -shared -fPIC -DAS_$* $(LINKED) -ldl)

target/other-driver/libcuda.so.1: test/programs/other_driver.c Makefile | headers
	@$(call link,$(OLD_GLIBC) -shared -fPIC -Xlinker -Bsymbolic)

C_FILES = $(shell find $(ROOT)/common $(ROOT)/test -name target -prune -o -name '*.[ch]' -print)

lint: all
	@$(ROOT)/scripts/tools clang-format
	@$(TOOLS)/bin/clang-format --dry-run --Werror $(C_FILES)

format:
	@$(ROOT)/scripts/tools clang-format
	@$(TOOLS)/bin/clang-format -i $(C_FILES)

clean:
	rm -rf target
