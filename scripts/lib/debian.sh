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
unpack_debian_package() {
  local package=$1 suite=$2 folder=$3 work=$4 options
  options=(--quiet=2 -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$work/none" "$work/lists/partial" "$work/cache" || return
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $(debian_mirror) $suite main" \
    >"$work/sources.list"
  apt-get "${options[@]}" update >&2 </dev/null &&
    (cd "$folder" && apt-get "${options[@]}" download "$package" >&2 </dev/null) &&
    dpkg-deb --extract "$folder"/*.deb "$folder" &&
    rm "$folder"/*.deb
}
