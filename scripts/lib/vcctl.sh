#!/usr/bin/env bash
# Starts vcctl or one of the vsub family, whichever this was called as.
exec "$(dirname "$(readlink -f "$0")")/run" "${0##*/}" "$@"
