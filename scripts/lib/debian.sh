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

# Unpacks PACKAGE of SUITE into FOLDER. apt keeps its lists in WORK, and leaves the machine's alone.
# Given a fifth argument, it adds the libraries that the package needs and the machine lacks.
unpack_debian_package() {
  local package=$1 suite=$2 folder=$3 work=$4 with_libraries=${5:-} packages=("$1") name options
  options=(--quiet=2 -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$work/none" "$work/lists/partial" "$work/cache" || return
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $(debian_mirror) $suite main" \
    >"$work/sources.list"
  apt-get "${options[@]}" update >&2 </dev/null || return
  if [[ -n $with_libraries ]]; then
    while read -r name; do packages+=("$name"); done < <(
      apt-get "${options[@]}" --simulate --quiet=1 --no-install-recommends install "$package" </dev/null |
        awk '$1 == "Inst" && $2 ~ /^lib/ { print $2 }')
  fi
  (cd "$folder" && apt-get "${options[@]}" download "${packages[@]}" >&2 </dev/null) || return
  for name in "$folder"/*.deb; do
    dpkg-deb --extract "$name" "$folder" && rm "$name" || return
  done
}

# Writes FOLDER/bin/NAME, which starts the unpacked program with the libraries beside it.
wrap_debian_program() {
  local name=$1 folder=$2 program libraries=("$2"/usr/lib/*-linux-gnu*)
  program=$(find "$folder"/usr/*bin -name "$name" -print -quit)
  mkdir -p "$folder/bin" &&
    printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "${libraries[0]}" "$program" >"$folder/bin/$name" &&
    chmod +x "$folder/bin/$name"
}
