#!/usr/bin/env bash
# Runs lldpd on two leaves and three hosts, each in a network namespace, until its input ends.
# A line of input is a command for the network of the host c, which has two cables.
# Usage: unshare --net --mount-proc --pid --fork --kill-child lldp-network.sh TOOLS FOLDER
set -euo pipefail
bin=$1 folder=$2
declare -A process

# lldpd wants a user and an empty folder of its own.
mount -t tmpfs none /run
mkdir /run/lldpd
echo '_lldpd:x:65534:65534::/run/lldpd:/bin/false' >/run/passwd
echo '_lldpd:x:65534:' >/run/group
mount --bind /run/passwd /etc/passwd
mount --bind /run/group /etc/group

within() {
  nsenter --net --target "${process[$1]}" "${@:2}"
}

plug() {
  "$bin/busybox" ip link set "$1" name "$3" netns "${process[$2]}"
  within "$2" "$bin/busybox" ip link set "$3" up
}

cable() {
  "$bin/busybox" ip link add type veth
  plug veth0 "$1" "$2"
  plug veth1 "$3" "$4"
}

for device in leaf1 leaf2 a b c; do
  unshare --net sleep infinity &
  process[$device]=$!
  while [[ /proc/$!/ns/net -ef /proc/self/ns/net ]]; do sleep 0.01; done
done
cable a ens1 leaf1 swp1
cable b ens1 leaf1 swp2
cable c ens1 leaf2 swp1
cable c ens2 leaf2 swp2

for device in "${!process[@]}"; do
  # A device that forwards does not call itself a station.
  within "$device" sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
  printf 'configure %s\n' "system hostname $device" "lldp tx-interval 1" "lldp tx-hold 60" \
    "lldp portidsubtype ifname" >"/run/$device.conf"
  within "$device" "$bin/lldpd" -d -u "$folder/$device" -p "/run/$device.pid" -O "/run/$device.conf" \
    -L "$bin/lldpcli" -I 'ens*,swp*' &
done

while read -r -a words; do
  within c "$bin/busybox" "${words[@]}"
done
