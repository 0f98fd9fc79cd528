#!/usr/bin/env bash
# Compiles an optional part:  try_to_build.sh PART TARGET COMMAND...
# A failure becomes one line, which is printed and kept in TARGET.skipped.
set -u
part=$1 target=$2
shift 2

# A program whose object was left out has been explained already.
for word; do
  [[ $word != *.o || ! -e $word.skipped ]] || exit 0
done

if LC_ALL=C "$@" 2>"$target.log"; then
  # clang says this of every `simd` loop on a GPU, and has no option against it.
  grep -v 'linker-wrapper: warning: .*loop not vectorized' "$target.log" >&2
  rm "$target.log"
  exit 0
fi

rm -f "$target"
cause=$(grep -m 1 -iE 'error|fatal|cannot find|undefined' "$target.log" || head -n 1 "$target.log")
cause=${cause##*error: }
if [[ $cause =~ unsupported\ [A-Za-z]+\ version ]]; then
  cause="nvcc refuses this version of g++"
  advice="install an older one and name it, as in: export CUDAHOSTCXX=g++-12"
else
  advice="see $target.log, and the versions in docs/install.md"
fi
echo "$part does not compile here (${cause:0:160}): $advice" >"$target.skipped"
echo "  $(<"$target.skipped")" >&2
