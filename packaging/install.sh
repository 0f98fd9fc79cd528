#!/usr/bin/env bash
# Copies a finished build, from the top folder:  install.sh BUILD_FOLDER PREFIX [--without-python]
# Nothing that it writes names the prefix, so the copy can be staged and moved.
set -euo pipefail
shopt -s nullglob
umask 022

build=$1 prefix=$2
home=$prefix/lib/polybench

if [[ -e $home && ! -e $home/build/installed ]]; then
  echo "install: $home exists and is not an installed Polybench Lab: choose another PREFIX" >&2
  exit 2
fi
mkdir -p "$prefix"/{bin,lib}
draft=$(mktemp -d "$home.XXXXXX")
trap 'rm -rf "$draft"' EXIT
mkdir "$draft/build"

# Dates are kept, since a source that is newer than its module counts as edited.
copy() { tar -C "$1" -cf - --exclude={__pycache__,'*.d'} "${@:3}" | tar -C "$2" -xf - --no-same-owner; }

# Users' files are compiled against the same sources, by the same rules, as in a checkout.
copy . "$draft" make harness/{api,module,probes} openmp cuda opencl offload starpu toolchains utilities python \
  scripts/{__main__.py,polybench_grading}
for problem in */*/problem.hpp */*/*/problem.hpp; do
  folder=${problem%/*}
  [[ -e $folder/Makefile && -e $build/$folder/problem.so ]] || continue
  copy . "$draft" "$folder"/{*.*,Makefile} "${folder%/*}"/*.{hpp,cuh}
  copy "$build" "$draft/build" "$folder"
done
for part in polybench all-commands polybench-gbench executor.so backends utilities/polybench.o build-facts deps/usr; do
  [[ ! -e $build/$part ]] || copy "$build" "$draft/build" "$part"
done
if [[ -e $build/venv && ${3-} != --without-python ]]; then
  mkdir "$draft/build/venv"
  copy "$build/venv/" "$draft/build/venv" .
  find "$draft/build/venv/bin" -mindepth 1 ! -name 'python*' -delete
fi
echo .. >"$draft/build/source-folder"
touch "$draft/build/installed"
chmod -R u+w,go-w,a+rX "$draft"
rm -rf "$home"
mv "$draft" "$home"

for program in "$home"/build/polybench*; do
  ln -sf "../lib/polybench/build/${program##*/}" "$prefix/bin/"
done
install -m 644 -D -t "$prefix/include/polybench" utilities/polybench*.h utilities/polybench.c
install -m 644 -D -t "$prefix/lib/cmake/Polybench" packaging/PolybenchConfig.cmake
install -m 644 -D -t "$prefix/lib/pkgconfig" packaging/polybench.pc
sed -i "s/@VERSION@/$(<VERSION)/" "$prefix/lib/pkgconfig/polybench.pc"
rm -f "$prefix/lib/libpolybench.a"
ar rcs "$prefix/lib/libpolybench.a" "$build/utilities/polybench.o"
install -m 644 -D packaging/completion.bash "$prefix/share/bash-completion/completions/polybench"
install -m 644 -D -t "$prefix/share/doc/polybench" README.md CHANGELOG.md CONTRIBUTING.md CITATION.cff LICENSE
install -m 644 -D -t "$prefix/share/doc/polybench/docs" docs/*
copy . "$prefix/share/doc/polybench" examples
