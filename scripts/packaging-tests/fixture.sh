# shellcheck shell=bash disable=SC2034 # The variables are for the tests that source this.
# Gives a test an empty folder, checks, and a sandbox whose programs it can replace. All that it starts ends with it.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/common.sh"
# shellcheck source=scripts/lib/debian.sh
. "$root/scripts/lib/debian.sh"
# shellcheck source=scripts/versions.sh
. "$root/scripts/versions.sh"

cd "$root" || exit
scratch=$root/target/packaging-tests/${0##*/}
state=$scratch/sandbox/.merapi-sandbox/state
programs=(extender device-plugin-vgpu device-plugin-mig dra-driver numa-agent colocation-agent topology-discovery)
servers=()
rm -rf "$scratch"
mkdir -p "$scratch"

end_all() {
  ((${#servers[@]} == 0)) || kill -KILL "${servers[@]}" 2>/dev/null || true
  wait 2>/dev/null
  [[ ! -e $scratch/sandbox ]] || sandbox down
}
trap end_all EXIT

# Starts a server, with its output in NAME.log.
serve() {
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  servers+=("$!")
}

# Checks that a command succeeds, and prints a line that matches the pattern before it.
prints() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" && return
  fail "'${*:2}' did not succeed with '$1', but printed: $output"
}

# Checks that a command fails, with such a line.
refuses() {
  local output
  ! output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" && return
  fail "'${*:2}' did not fail with '$1', but printed: $output"
}

# Repeats a check until it passes, for up to five minutes.
eventually() {
  local deadline=$((SECONDS + 300)) server
  until ("$@") 2>"$scratch/last-failure"; do
    ((SECONDS < deadline)) || fail "waited in vain. $(<"$scratch/last-failure")"
    for server in "${servers[@]}"; do kill -0 "$server" 2>/dev/null || fail "a server has ended; see its log"; done
    sleep 2
  done
}

sandbox() {
  "$root/test/sandbox" "$1" --dir "$scratch/sandbox" "${@:2}" >>"$scratch/sandbox.log"
}

start_sandbox() {
  sandbox up "$@"
  export KUBECONFIG=$scratch/sandbox/kubeconfig PATH=$tools/bin:$PATH
}

# Stops a Java component of the sandbox, and starts the command that follows with the same arguments.
replace_component() {
  local words
  mapfile -d '' -t words <"/proc/$(<"$state/$1.pid")/cmdline"
  until [[ ${words[0]} == io.merapi.* ]]; do words=("${words[@]:1}"); done
  sandbox stop "$1"
  serve "$1" env --chdir "$state" "${@:2}" "${words[@]:1}"
}

# Unpacks a package of Debian's once, and prints its folder. Installed, it might start a service or register with the kernel.
debian_package() {
  local folder=$tools/debian/$1 suite
  suite=$(debian_codename) || fail "this test needs Debian's $1"
  if [[ ! -e $folder/.unpacked ]]; then
    mkdir -p "$folder" && unpack_debian_package "$1" "$suite" "$folder" "$tools/debian/apt-$suite" &&
      touch "$folder/.unpacked" || return
  fi
  echo "$folder"
}

# Prints the path of QEMU for arm64's programs.
qemu_for_arm64() {
  local folder
  folder=$(debian_package qemu-user-static) && echo "$folder/usr/bin/qemu-aarch64-static"
}

# Builds the limiter's tests and the simulated GPUs for arm64, in a copy of their sources at $scratch/sources.
cross_compile() {
  scripts/headers
  scripts/cross-compiler
  mkdir "$scratch/sources"
  tar --create --exclude target scripts common/limiter test/gpus | tar --extract --directory "$scratch/sources"
  MERAPI_TOOLS=$tools make --silent --jobs 2 --directory "$scratch/sources/$1" "${@:2}" \
    "CC=$tools/arm64/bin/aarch64-conda-linux-gnu-gcc -DUNDER_QEMU" "SYSROOT=$tools/arm64/aarch64-conda-linux-gnu/sysroot"
}

unpack_layer() {
  tar --extract --gzip --warning none --directory "$1"
}

# Unpacks the layers of an image's tarball into a new folder.
unpack_image() {
  local layer
  mkdir "$2"
  for layer in $(tar --extract --to-stdout --file "$1" manifest.json | grep -oE '[0-9a-f]{64}\.tar\.gz'); do
    tar --extract --to-stdout --file "$1" "$layer" | unpack_layer "$2"
  done
}
