# shellcheck shell=bash
# Downloads from the tools' makers. Nothing is unpacked or run before its checksum has matched.

download() {
  local url=$1 file=$2
  [[ -z ${MERAPI_DOWNLOAD_MIRROR:-} ]] || url=${MERAPI_DOWNLOAD_MIRROR%/}/${url#https://}
  if has curl; then
    curl --fail --silent --show-error --location --connect-timeout 20 --retry 2 --output "$file" "$url"
  else
    wget --quiet --timeout=20 --tries=3 --output-document="$file" "$url"
  fi || { say "Could not download $url"; return 1; }
}

sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# Saves URL as FILE if it matches CHECKSUM_URL, which holds either a bare hash or "hash name" lines.
download_verified() {
  local url=$1 checksum_url=$2 file=$3 expected actual
  download "$checksum_url" "$file.sha256" && download "$url" "$file" || return
  expected=$(awk -v name="${url##*/}" 'NF == 1 || $2 == name || $2 == "*" name { print $1; exit }' "$file.sha256")
  actual=$(sha256 "$file")
  if [[ $actual != "$expected" ]]; then
    say "Checksum mismatch for ${url##*/}: published ${expected:-nothing}, downloaded $actual"
    return 1
  fi
}

unpack_verified() {
  local url=$1 checksum_url=$2 folder=$3
  download_verified "$url" "$checksum_url" "$folder/archive" &&
    tar -xzf "$folder/archive" -C "$folder" --strip-components 1 --no-same-owner &&
    rm "$folder/archive"
}

# Puts the release of tool NAME at VERSION into FOLDER.
download_release() {
  local name=$1 version=$2 folder=$3 system processor url
  system=$(uname -s | tr '[:upper:]' '[:lower:]')
  case $(uname -m) in
    x86_64) processor=amd64 ;;
    aarch64 | arm64) processor=arm64 ;;
    *) processor=$(uname -m) ;;
  esac

  case $name/$system in
    jdk/*)
      processor=${processor/amd64/x64}
      url=https://github.com/adoptium/temurin${version%%.*}-binaries/releases/download/jdk-${TEMURIN_RELEASE/+/%2B}
      url+=/OpenJDK${version%%.*}U-jdk_${processor/arm64/aarch64}_${system/darwin/mac}_hotspot_${TEMURIN_RELEASE/+/_}.tar.gz
      unpack_verified "$url" "$url.sha256.txt" "$folder"
      ;;
    kubectl/* | kube-*/linux)
      url=https://dl.k8s.io/release/v$version/bin/$system/$processor/$name
      download_verified "$url" "$url.sha256" "$folder/$name" && chmod +x "$folder/$name"
      ;;
    etcd/linux)
      url=https://github.com/etcd-io/etcd/releases/download/v$version
      unpack_verified "$url/etcd-v$version-linux-$processor.tar.gz" "$url/SHA256SUMS" "$folder"
      ;;
    prometheus/* | promtool/*)
      url=https://github.com/prometheus/prometheus/releases/download/v$version
      unpack_verified "$url/prometheus-$version.$system-$processor.tar.gz" "$url/sha256sums.txt" "$folder"
      ;;
    helm/*)
      url=https://get.helm.sh/helm-v$version-$system-$processor.tar.gz
      unpack_verified "$url" "$url.sha256sum" "$folder"
      ;;
    *)
      say "No release of $name for $system comes with a checksum file."
      return 1
      ;;
  esac
}
