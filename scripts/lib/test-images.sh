# shellcheck shell=bash disable=SC2154 # scripts/images sets the variables.
# The images that only tests run.

# BusyBox and cuda-probe. Given no command it waits, so it holds pods' namespaces too.
build_workload() {
  local new=$images/workload/root probes=(test/gpus/target/cuda-probe test/latency/target/latency-probe) applet
  scripts/tools busybox
  scripts/native test/gpus
  scripts/native test/latency
  is_newer_than "$images/workload.tar" "${probes[@]}" "$tools/bin/busybox" && return
  begin_root "$new"
  install -D --target-directory "$new/bin" "${probes[@]}" "$tools/bin/busybox"
  add_libraries "$new" "$tools/bin/busybox"
  for applet in $("$tools/bin/busybox" --list | grep -vx busybox); do
    ln -s busybox "$new/bin/$applet"
  done
  pack "$images/workload" merapi/workload:test '["sh", "-c", "trap exit TERM INT; sleep 2147483647 & wait"]'
}

# Open MPI, sshd and mpi4py. No package's script runs, so what those would do is done here.
build_mpi() {
  local new=$images/mpi/root applet
  is_newer_than "$images/mpi.tar" && return
  say "Building the image of Open MPI and sshd"
  rm -rf "$new"
  mkdir -p "$new"/{bin,root,etc/ssh}
  unpack_debian_root "$new" "$root/$images/mpi/apt" busybox-static openssh-server openmpi-bin python3-mpi4py
  rm -rf "$new"/usr/share/{doc,man,locale}
  install -d -m 1777 "$new/tmp"
  for applet in $("$new/bin/busybox" --list); do
    [[ -e $new/bin/$applet ]] || ln -s busybox "$new/bin/$applet"
  done
  ln -s mpirun.openmpi "$new/usr/bin/mpirun"
  printf '%s\n' 'root:*:0:0::/root:/bin/sh' 'sshd:*:100:65534::/run/sshd:/bin/false' >"$new/etc/passwd"
  printf '%s\n' root:x:0: nogroup:x:65534: >"$new/etc/group"
  touch "$new/etc/ssh/sshd_config"
  pack "$images/mpi" merapi/mpi:test '["sh"]' /usr/sbin:/usr/bin:/sbin:/bin
}

# The installed kube-scheduler, since a sandbox's node can pull nothing.
build_kube_scheduler() {
  local new=$images/kube-scheduler/root
  scripts/tools kube-scheduler
  is_newer_than "$images/kube-scheduler.tar" "$tools/bin/kube-scheduler" && return
  begin_root "$new"
  install -D --target-directory "$new/bin" "$tools/bin/kube-scheduler"
  pack "$images/kube-scheduler" merapi/kube-scheduler:test '["kube-scheduler"]'
}
