#!/usr/bin/env bash
# Starts vcctl or one of the vsub family, whichever this was called as. VCCTL_JAVA_OPTS adds options for the JVM.

# Options meant for the user's other Java programs may clash with ours.
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
export JAVA_OPTS=${VCCTL_JAVA_OPTS:-}
# A simulation alone lives long enough for the optimising compiler to pay.
[[ ${1:-} != simulate ]] || JAVA_OPTS="-XX:TieredStopAtLevel=4 -XX:ReservedCodeCacheSize=128m $JAVA_OPTS"
# In a locale that is plain or not installed, the JVM would lose every byte of an argument that is not ASCII.
export LC_ALL=C.UTF-8
# The JVM can tell only whether the input and the output are both terminals.
export VCCTL_INTERACTIVE=false
[[ ! -t 0 ]] || VCCTL_INTERACTIVE=true
exec "$(dirname "$(readlink -f "$0")")/run" "${0##*/}" "$@"
