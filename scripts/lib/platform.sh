# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with the scripts that source this.
# What differs between the processors that Merapi is packaged for.

# Chooses amd64, or arm64 if given a JDK for it.
choose_platform() {
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "images and archives are built only on x86-64 Linux"
  architecture=amd64 jdk=$tools/jdk limiter=target/libmerapi-limiter.so
  [[ -n $1 ]] || return 0
  [[ $(grep -csxE 'OS_ARCH="aarch64"|OS_NAME="Linux"' "$1/release") == 2 ]] ||
    fail "'$1' is no JDK for arm64 Linux: name the folder whose file 'release' says aarch64"
  grep -qE '^JAVA_VERSION="25[."]' "$1/release" || fail "the JDK in '$1' is not of Java 25"
  ! grep -qx 'LIBC="musl"' "$1/release" || fail "the JDK in '$1' is for musl, and NVIDIA's libraries need glibc"
  [[ -e $1/jmods/java.base.jmod ]] ||
    fail "the JDK in '$1' has no folder jmods. Its makers may offer that as a download of its own."
  architecture=arm64 jdk=$(CDPATH='' cd "$1" && pwd -P) limiter=target/arm64/libmerapi-limiter.so
}

build_limiter() {
  "$root/scripts/native" common/limiter "$limiter"
}

# Makes in a new folder as much of the JDK as the programs use.
# It is not compressed, which would make the download larger, and cost each daemon 10 MiB of memory.
# Some JDKs, such as Debian's, bring 600 MB of files for debuggers.
link_runtime() {
  local modules=java.base,java.logging,java.management,java.naming,java.net.http,java.sql,java.xml source=()
  modules+=,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs
  [[ $architecture == amd64 ]] || source=(--module-path "$jdk/jmods")
  "$tools/jdk/bin/jlink" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 "${source[@]}" --add-modules "$modules" \
    --strip-java-debug-attributes --exclude-files '**.debuginfo,**.diz' --no-header-files --no-man-pages --output "$1" >&2
}
