#!/usr/bin/env bash
# Starts the program that scripts/build put in this folder. JAVA_OPTS adds options for the JVM.
set -euo pipefail

home=$(dirname "$(readlink -f "$0")")
# shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
exec "$home/jdk/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
  -XX:+ExitOnOutOfMemoryError ${JAVA_OPTS:-} -classpath "$home/lib/*" "$(cat "$home/main-class")" "$@"
