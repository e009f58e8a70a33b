#!/usr/bin/env bash
# Installs NVIDIA's wheels of the missing CUDA tools and headers as BUILD/cuda: cuda.sh BUILD [TOOLKIT...]
set -euo pipefail
build=$1
# shellcheck source=tools/setup/common.sh
source "$(dirname "$0")/common.sh"

roots=("$build/cuda" "${KRNOPT_CUDA_HOME:-}" "${CUDA_HOME:-}" /usr/local/cuda "${@:2}")
has nvcc && roots+=("$(dirname "$(realpath "$(command -v nvcc)")")/..")

in_toolkit() {
  local root
  for root in "${roots[@]}"; do
    [[ -n $root && (-e $root/$1 || -e $root/extras/CUPTI/$1) ]] && return
  done
  return 1
}

has_tool() { has "$1" || in_toolkit "bin/$1"; }

# krnopt is built against the headers of CUDA 13, whichever nvcc it later runs.
has_current_headers() {
  local root
  for root in "${roots[@]}"; do
    [[ -n $root ]] && grep -qsE '^#define CUDA_VERSION 1[3-9]' "$root/include/cuda.h" && in_toolkit include/cupti_range_profiler.h && return
  done
  return 1
}

wheels=()
has_tool nvcc || wheels+=(nvidia-{cuda-nvcc,nvvm,cuda-cccl,cuda-culibos}'==13.0.*')
if ! has_tool nvcc || ! has_current_headers; then wheels+=(nvidia-cuda-{runtime,crt,cupti}'==13.0.*'); fi
# A newer disassembler reads every older cubin.
has_tool nvdisasm || wheels+=('nvidia-cuda-nvdisasm>=13,<13.3')
has_tool cuobjdump || wheels+=('nvidia-cuda-cuobjdump>=13,<13.3')
((${#wheels[@]} == 0)) && exit

say "fetching ${wheels[*]}"
work=$(mktemp -d "$build/wheels.XXXXXX")
trap 'rm -rf "$work"' EXIT
pip_install --no-deps --only-binary=:all: --target "$work" "${wheels[@]}"
toolkit=$work/nvidia/cu13
if [[ -d $toolkit/lib ]]; then
  # nvcc looks in lib64, and the linker wants names without a version; wheels can hold no links.
  ln -s lib "$toolkit/lib64"
  for library in "$toolkit"/lib/*.so.[0-9]*; do ln -sf "${library##*/}" "${library%%.so.*}.so"; done
fi
mkdir -p "$build/cuda"
cp -a "$toolkit/." "$build/cuda"
