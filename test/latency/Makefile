# Builds the server and client of the colocation benchmark. See docs/colocation.md.

target/latency-probe: latency-probe.c Makefile
	mkdir -p target
	$(CC) -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -pthread -static $< -lm -o $@.$$$$ && mv $@.$$$$ $@
