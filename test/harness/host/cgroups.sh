# shellcheck shell=bash
# The cgroups of a host: one in each hierarchy, below which its kubelet makes all others.

has_only_cgroup_v2() {
  [[ -e /sys/fs/cgroup/cgroup.controllers ]]
}

# Prints the mount point, the type and the options of each hierarchy.
hierarchies() {
  awk '$3 ~ /^cgroup2?$/ && $2 ~ /^\/sys\/fs\/cgroup/ { print $2, $3, $4 }' /proc/mounts
}

# Prints the folder of each cgroup that a process is in.
cgroups_of() {
  local controllers path point type options
  while read -r point type options; do
    while IFS=: read -r _ controllers path; do
      if [[ $type == cgroup2 && -z $controllers || -n $controllers && ,$options, == *,${controllers%%,*},* ]]; then
        # A container may be shown only its own part of the hierarchy.
        if [[ -d $point$path ]]; then echo "$point${path%/}"; else echo "$point"; fi
      fi
    done <"/proc/$1/cgroup"
  done < <(hierarchies)
}

# Prints the cgroups that a new host of this name should have.
plan_cgroups() {
  if has_only_cgroup_v2; then
    echo "/sys/fs/cgroup/$1" # A cgroup that has processes, as ours does, cannot hand controllers down.
  else
    cgroups_of $$ | sed "s|\$|/$1|"
  fi
}

make_cgroups() {
  local cgroup file
  for cgroup in "$@"; do
    mkdir "$cgroup"
    for file in cpuset.cpus cpuset.mems; do
      [[ ! -e $cgroup/$file || ! -e $cgroup/../$file ]] || cat "$cgroup/../$file" >"$cgroup/$file"
    done
    # Or the whole node would weigh as much as any one process beside it, and its daemons would starve.
    [[ ! -e $cgroup/cpu.shares ]] || echo 4096 >"$cgroup/cpu.shares"
    [[ ! -e $cgroup/cpu.weight ]] || echo 400 >"$cgroup/cpu.weight"
  done
}

join_cgroups() {
  local cgroup
  for cgroup in "$@"; do
    echo $$ >"$cgroup/cgroup.procs"
  done
}

# Waits for their processes to be gone, since the kernel refuses until then.
remove_cgroups() {
  local cgroup deadline=$((SECONDS + 60))
  for cgroup in "$@"; do
    while [[ -d $cgroup ]] && ! find "$cgroup" -depth -type d -delete 2>/dev/null; do
      ((SECONDS < deadline)) || { echo "error: $cgroup still has processes" >&2; return 1; }
      sleep 0.1
    done
  done
}

# In a new cgroup namespace: mounts the hierarchies below a new root, showing only our part of each.
mount_cgroups() {
  local root=$1 point type options
  has_only_cgroup_v2 || mount -t tmpfs cgroups "$root/sys/fs/cgroup"
  while read -r point type options; do
    mkdir -p "$root$point"
    # The agent's path is the machine's, and may not be named from within a namespace.
    mount -t "$type" -o "$(sed -E 's/,release_agent=[^,]*//' <<<"$options")" cgroup "$root$point"
  done <<<"$(hierarchies)"
}

# Version 2 lets only a cgroup without processes hand its controllers down.
delegate_cgroup_v2() {
  mkdir /sys/fs/cgroup/init
  join_cgroups /sys/fs/cgroup/init
  sed 's/[^ ]*/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
}
