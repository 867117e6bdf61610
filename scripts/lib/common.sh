# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
tools=${MERAPI_TOOLS:-$root/.tools}
[[ $tools == /* ]] || tools=$PWD/$tools

say() {
  printf '%s\n' "$*" >&2
}

fail() {
  say "error: $*"
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# The path of a tool such as helm: in the repository the project's own, and in an archive the user's.
path_of() {
  if [[ -x $root/scripts/tools ]]; then
    "$root/scripts/tools" "$1" && echo "$tools/bin/$1"
  else
    command -v "$1" || fail "$1 is not on the PATH"
  fi
}

merapi_version() {
  sed -n 's/^appVersion: *//p' "$root/manifests/merapi/Chart.yaml"
}

# Waits for the lock on a file and holds it until this script ends. The kernel lets go of it
# however the script dies, so it is never stale.
lock() {
  mkdir -p "$(dirname "$1")"
  exec 9>>"$1"
  if has flock; then
    flock 9
  else # macOS
    perl -MFcntl=:flock -e 'open(my $file, ">>&=", 9) or die $!; flock($file, LOCK_EX) or die $!'
  fi
}

can_run_real_node() {
  [[ $(uname -s) == Linux && $EUID == 0 ]]
}

# Starts a command in the background. However the script ends, it does not end before that command.
beside() {
  "$@" &
  started_beside+=("$!")
  trap wait EXIT
}

# Fails if any of them has failed.
await_those_beside() {
  local process
  for process in "${started_beside[@]}"; do
    wait "$process"
  done
  started_beside=()
}
