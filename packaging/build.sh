#!/usr/bin/env bash
# Makes packages in dist/: build.sh [tarball] [deb] [wheel]. With no argument, all three.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$PWD/build
# shellcheck source=tools/setup/common.sh
source tools/setup/common.sh
export PATH=$build/venv/bin:$PATH

pack() {
  ./run --version
  cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$build/packages" -D CPACK_OUTPUT_FILE_PREFIX="$PWD/dist"
}

(($# > 0)) || set -- tarball deb wheel
for kind; do
  case $kind in
    tarball) pack TGZ ;;
    deb)
      { has dpkg-shlibdeps && has file; } || install_system_packages dpkg-dev file
      pack DEB
      ;;
    wheel)
      pip_install pip
      "$build/venv/bin/pip" wheel --no-deps --wheel-dir dist .
      ;;
    *) give_up "there is no package '$kind'" "choose from tarball, deb and wheel" ;;
  esac
done
