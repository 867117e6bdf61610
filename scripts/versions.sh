# shellcheck shell=bash disable=SC2034 # Sourced by scripts/tools.
# Every tool's version. A *_SUITS pattern tells which versions already on the machine will do.

JDK_VERSION=25.0.2
TEMURIN_RELEASE=25.0.3+9 # In place of the above, where the JDK comes from its makers.
JDK_SUITS='^25(\.|$)'

KUBERNETES_VERSION=1.34.3
KUBERNETES_SUITS='^1\.34\.'

ETCD_VERSION=3.4.16
ETCD_SUITS='^3\.(4\.(1[6-9]|[2-9][0-9])$|[56]\.)'

HELM_VERSION=4.2.0
HELM_SUITS='^(3\.(1[4-9]|[2-9][0-9])|4)\.'

SHELLCHECK_VERSION=0.11.0
SHELLCHECK_SUITS='^0\.11\.'

CUDA_VERSION=13.2.51
GLIBC_VERSION=2.17 # The oldest on which the limiter loads.
LINUX_HEADERS_VERSION=3.10.0
