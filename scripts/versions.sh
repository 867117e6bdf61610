# shellcheck shell=bash disable=SC2034 # Sourced by other scripts.
# Every tool's version. A *_SUITS pattern tells which versions already on the machine will do.

JDK_VERSION=25.0.2
TEMURIN_RELEASE=25.0.3+9 # In place of the above, where the JDK comes from its makers.
JDK_SUITS='^25(\.|$)'

KUBERNETES_VERSION=${MERAPI_KUBERNETES:-1.34.3}
KUBERNETES_SUITS="^${KUBERNETES_VERSION%.*}\."

ETCD_VERSION=3.4.16
ETCD_SUITS='^3\.(4\.(1[6-9]|[2-9][0-9])$|[56]\.)'

HELM_VERSION=4.2.0
HELM_SUITS='^(3\.(1[4-9]|[2-9][0-9])|4)\.'

SHELLCHECK_VERSION=0.11.0
SHELLCHECK_SUITS='^0\.11\.'

COREDNS_VERSION=1.8.4
COREDNS_SUITS='^1\.([89]|[1-9][0-9])\.'

PROMETHEUS_VERSION=2.42.0
PROMETHEUS_SUITS='^(2\.(4[2-9]|[5-9][0-9])|3)\.'

NODE_VERSION=22.22.3
NODE_SUITS='^([2-9][0-9])\.'

CLANG_FORMAT_VERSION=22.1.6
CLANG_FORMAT_SUITS='^22\.'

# The real node's parts and the network's tools are whatever Debian has, so for these the version is only the least.
CONTAINERD_VERSION=1.7 # Before that, it drops CDI devices in silence.
CONTAINERD_SUITS='^(1\.7|2)\.'
RUNC_VERSION=1.1
RUNC_SUITS='^1\.[1-9]'
CNI_VERSION=1.0 # Of the specification, which is all that some builds tell.
CNI_SUITS='^1\.'
BUSYBOX_VERSION=1.30
BUSYBOX_SUITS='^1\.[3-9][0-9]'
LLDPD_VERSION=1.0
LLDPD_SUITS='^1\.'
IBSIM_VERSION=0.10
IBSIM_SUITS='^0\.1[0-9]'
IBNETDISCOVER_VERSION=44
IBNETDISCOVER_SUITS='^[4-9][0-9]'
DEBIAN_NEWER_SUITE=trixie # For what is too old in the machine's own suite.

CUDA_VERSION=13.2.51
GLIBC_VERSION=2.17 # The oldest on which the limiter loads.
LINUX_HEADERS_VERSION=3.10.0

# Whose CRDs the hub is tested against.
KARMADA_VERSION=v1.19.2
CLUSTER_INVENTORY_VERSION=v0.2.0
