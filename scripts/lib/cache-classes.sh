#!/usr/bin/env bash
# Makes the vcctl in this folder start faster, from a cache of its loaded and linked classes.
# The cache fits only the very jars and Java runtime that it was made with.
set -euo pipefail

home=$(dirname "$(readlink -f "$0")")
if ! "$home/jdk/bin/java" "@$home/jvm.options" "-XX:AOTCacheOutput=$home/classes.new" -classpath "$home/lib/*" \
  io.merapi.cli.Rehearsal >"$home/rehearsal.log" 2>&1 || [[ ! -e $home/classes.new ]]; then
  echo "warning: vcctl will start slowly, as its classes could not be cached; see $home/rehearsal.log" >&2
  exit 1
fi
mv "$home/classes.new" "$home/classes.aot"
