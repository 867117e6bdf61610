# shellcheck shell=bash
# Unpacks Debian's packages without installing them, from the mirror that this machine's apt uses.

debian_codename() {
  has apt-get && grep -qx 'ID=debian' /etc/os-release && sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

debian_mirror() {
  # shellcheck disable=SC2016 # These are apt's fields.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
    awk -v suite="$(debian_codename)" '$1 == suite && $2 == "main" && !found++ { print $3 }'
}

# Sets apt_options for SUITE, with any that follow WORK. apt keeps its lists in WORK, and leaves the machine's alone.
prepare_apt() {
  local suite=$1 work=$2
  apt_options=(--quiet=2 -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)" "${@:3}")
  [[ ! -e $work/updated || -z $(find "$work/updated" -mmin -10) ]] || return 0
  mkdir -p "$work/none" "$work/lists/partial" "$work/cache" || return
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $(debian_mirror) $suite main" \
    >"$work/sources.list"
  apt-get "${apt_options[@]}" update >&2 </dev/null && touch "$work/updated"
}

# Lists what apt would install for these options and packages.
list_needed_packages() {
  apt-get "${apt_options[@]}" --simulate --quiet=1 --no-install-recommends install "$@" </dev/null |
    awk '$1 == "Inst" { print $2 }'
}

extract_packages() {
  local folder=$1 file
  (cd "$folder" && apt-get "${apt_options[@]}" download "${@:2}" >&2 </dev/null) || return
  for file in "$folder"/*.deb; do
    dpkg-deb --extract "$file" "$folder" && rm "$file" || return
  done
}

# Unpacks PACKAGE of SUITE into FOLDER, with WORK for apt.
# Given a fifth argument, it adds the libraries that the package needs and the machine lacks.
unpack_debian_package() {
  local package=$1 suite=$2 folder=$3 work=$4 with_libraries=${5:-} packages=("$1") name
  prepare_apt "$suite" "$work" || return
  if [[ -n $with_libraries ]]; then
    while read -r name; do packages+=("$name"); done < <(list_needed_packages "$package" | grep ^lib)
  fi
  extract_packages "$folder" "${packages[@]}"
}

# Unpacks the packages that follow FOLDER and WORK, and all that they need, of the machine's own suite.
unpack_debian_root() {
  local folder=$1 work=$2 suite packages
  suite=$(debian_codename) || fail "this image is made of Debian's packages, so it must be built on Debian"
  prepare_apt "$suite" "$work"
  mapfile -t packages < <(list_needed_packages -o Dir::State::status=/dev/null "${@:3}")
  ((${#packages[@]} > 0)) || fail "Debian $suite cannot provide ${*:3}"
  extract_packages "$folder" "${packages[@]}"
}

# Unpacks into a new FOLDER, with WORK for apt, just the packages that follow, for arm64.
# They are the newer suite's, whose glibc is new enough for any JDK.
unpack_debian_for_arm64() {
  local folder=$1 work=$2
  debian_codename >/dev/null || fail "arm64 images take glibc from Debian's packages, so they must be built on Debian"
  prepare_apt "$DEBIAN_NEWER_SUITE" "$work" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
  rm -rf "$folder" && mkdir -p "$folder"
  extract_packages "$folder" "${@:3}"
  ln -s usr/lib "$folder/lib"
}

# Writes FOLDER/bin/NAME, which starts the unpacked program with the libraries beside it.
wrap_debian_program() {
  local name=$1 folder=$2 program libraries=("$2"/usr/lib/*-linux-gnu*)
  program=$(find "$folder"/usr/*bin -name "$name" -print -quit)
  mkdir -p "$folder/bin" &&
    printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "${libraries[0]}" "$program" >"$folder/bin/$name" &&
    chmod +x "$folder/bin/$name"
}
