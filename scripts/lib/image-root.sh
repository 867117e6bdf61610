# shellcheck shell=bash disable=SC2154 # platform.sh sets the architecture.
# Makes images of one layer out of a folder of files.

# Sets where glibc and the like are taken from: this machine, or for arm64 Debian's packages, unpacked in the given folder.
choose_system() {
  if [[ $architecture == amd64 ]]; then
    system="" loader=/lib64/ld-linux-x86-64.so.2
    glibc=$(dirname "$(ldd /bin/sh | awk '$1 == "libc.so.6" { print $3 }')")
  else
    system=$1 loader=/lib/ld-linux-aarch64.so.1 glibc=/lib/aarch64-linux-gnu
    unpack_debian_for_arm64 "$system" "$system-apt" libc6 libgcc-s1 libstdc++6 zlib1g coreutils
  fi
}

# Prints the path of the library NAME: in the first of the given folders that has it, or else in the system.
find_library() {
  local folder
  for folder in "${@:2}" "$system$glibc" "$system${loader%/*}"; do
    [[ ! -e $folder/$1 ]] || { echo "$folder/$1" && return; }
  done
  fail "found no $1 for $architecture"
}

# Starts a root with glibc. NVIDIA's libraries need its older, separate parts too.
begin_root() {
  local name library
  rm -rf "$1"
  mkdir -p "$1$glibc" "$1/etc" "$1${loader%/*}"
  install -d -m 1777 "$1/tmp"
  touch "$1/etc/ld.so.conf"
  for name in "${loader##*/}" libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1; do
    library=$(find_library "$name")
    cp "$library" "$1$glibc"
  done
  mv "$1$glibc/${loader##*/}" "$1$loader"
}

# Prints the values of an ELF file's dynamic entries of one kind, a line each.
dynamic_entries() {
  LC_ALL=C readelf --dynamic "$2" | sed -nE "s/.*\(($1)\).*\[(.*)\]/\2/p" | tr : '\n'
}

# Adds to a root whatever else these files, which lie outside it, are linked to. ldd cannot tell for another processor.
add_libraries() {
  local file name library folders
  has readelf || fail "images need readelf. Install binutils."
  for file in "${@:2}"; do
    file=$(readlink -f "$file")
    mapfile -t folders < <(dynamic_entries 'RPATH|RUNPATH' "$file")
    for name in $(dynamic_entries NEEDED "$file"); do
      [[ -z $(find "$1" -name "$name") ]] || continue
      library=$(find_library "$name" "${folders[@]/\$ORIGIN/"${file%/*}"}")
      cp "$library" "$1$glibc"
      add_libraries "$1" "$library"
    done
  done
}

# Turns FOLDER/root into the image FOLDER.tar. The others are its tag, its command as JSON, and any other PATH.
pack() {
  local folder=$1 tag=$2 command=$3 path=${4:-/opt/java/bin:/bin}
  tar --create --file "$folder/layer.tar" --directory "$folder/root" --owner 0 --group 0 --numeric-owner \
    --mode go+rX --sort name --mtime @1 .
  cat >"$folder/config.json" <<JSON
{"architecture": "$architecture", "os": "linux",
 "config": {"Env": ["PATH=$path"], "Cmd": $command},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <"$folder/layer.tar" | cut -d ' ' -f 1)"]}}
JSON
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$tag\"], \"Layers\": [\"layer.tar\"]}]" >"$folder/manifest.json"
  tar --create --file "$folder.new" --directory "$folder" manifest.json config.json layer.tar
  mv "$folder.new" "$folder.tar"
  rm -rf "$folder"
}

# Whether a file is newer than the others, and than these scripts. An update by a package manager counts, whatever dates it gives.
is_newer_than() {
  [[ -e $1 && -z $(find -H "$root"/scripts/{images,lib} "${@:2}" -cnewer "$1" -print -quit) ]]
}
