#!/usr/bin/env bash
# Starts vcctl or one of the vsub family, whichever this was called as.

# In the plain locale, as under cron, the JVM would lose every byte of an argument that is not ASCII.
[[ ! ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} =~ ^(C|POSIX)$ ]] || export LC_ALL=C.UTF-8
exec "$(dirname "$(readlink -f "$0")")/run" "${0##*/}" "$@"
