#!/usr/bin/env bash
# Starts the program that scripts/build put in this folder. JAVA_OPTS adds options for the JVM.
set -euo pipefail

home=$(dirname "$(readlink -f "$0")")
options=("@$home/jvm.options")
[[ ! -e $home/classes.aot ]] || options+=("-XX:AOTCache=$home/classes.aot") # From scripts/archive-classes, or vcctl's cache-classes.
# shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
exec "$home/jdk/bin/java" "${options[@]}" ${JAVA_OPTS:-} -classpath "$home/lib/*" "$(cat "$home/main-class")" "$@"
