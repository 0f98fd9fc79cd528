#!/usr/bin/env bash
# Makes a Debian package of a finished build, from the top folder:  package.sh BUILD_FOLDER OUTPUT_FOLDER
set -euo pipefail
umask 022

build=$1 output=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
packaging/install.sh "$build" "$work/root/usr" --without-python
mv "$work/root/usr/share/doc/polybench/"{LICENSE,copyright}

# CUDA, MKL, StarPU and offloading are not required: a variant whose libraries are missing is skipped.
# The CUDA toolkit's own libOpenCL can hide the system's, and may belong to no package.
mkdir "$work/debian" "$work/root/DEBIAN"
touch "$work/debian/control"
libraries=$(cd "$work" && find root/usr/lib/polybench/build -type f \( -name '*.so' -o -name 'polybench' \
  -o -name 'polybench-gbench' \) ! -name '*.cu.so' ! -name cuda.so ! -name 'starpu*' ! -name 'mkl*' \
  ! -name 'openmp-target*' ! -name 'openacc*' -print0 |
  xargs -0 dpkg-shlibdeps --warnings=0 --ignore-missing-info -O | sed 's/^shlibs:Depends=//; s/libopenblas0,/libopenblas0-openmp,/')

cat >"$work/root/DEBIAN/control" <<END
Package: polybench-lab
Version: $(<VERSION)
Architecture: $(dpkg --print-architecture)
Maintainer: The Polybench Lab developers
Installed-Size: $(du -sk "$work/root" | cut -f1)
Depends: $libraries, make, gcc, g++, pkg-config, python3-matplotlib, python3-scipy, python3-jinja2, python3 (>= 3.11) | python3-tomli
Section: science
Priority: optional
Description: checked CPU and GPU benchmarks of the PolyBench kernels
 Times sequential, OpenMP, CUDA and OpenCL variants of 32 kernels, and your own,
 and reports a time only for a result that it has checked.
END
dpkg-deb -Zxz -z1 --root-owner-group --build "$work/root" "$output"
