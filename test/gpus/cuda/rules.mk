all: target/libcuda.so.1 target/cuda-probe

target/libcuda.so.1: $(wildcard cuda/driver/*) cuda/try.h $(MACHINE) cuda/rules.mk | headers
	$(call link,$(SHARED) -Xlinker -soname=libcuda.so.1)

# It names no folder for the library, and so takes whichever driver the loader finds.
# Without -fPIC it would crash when glibc 2.17's loader is run as a command.
target/cuda-probe: $(wildcard cuda/probe/*) target/libcuda.so.1
	$(call link,-fPIC target/libcuda.so.1 -ldl)
