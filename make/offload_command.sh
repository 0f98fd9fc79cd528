#!/usr/bin/env bash
# Chooses the compiler and the flags for a file with offload directives:
#   offload_command.sh openmp-target|openacc c|c++ GPU_ARCHITECTURES COMPILER
# Without architectures the code is for the host. Without a compiler, the best one is looked for.
# It prints the command, or a ! and what is missing.
set -u
model=$1 language=$2 named=$4
read -ra architectures <<<"$3"

# Each of these sets `flags`, or sets `missing` and fails.

gcc_flags() {
  flags=(-fopenmp)
  [[ $model == openacc ]] && flags=(-fopenacc)
  if ((${#architectures[@]} == 0)); then
    flags+=(-foffload=disable)
    return
  fi
  local version isa=53
  version=$($compiler -dumpversion)
  version=${version%%.*}
  missing="$compiler cannot compile for a GPU: install gcc-$version-offload-nvptx (make deps offload)"
  ((version >= 12)) || missing="$compiler is too old to offload: install GCC 12 or later"
  ((version >= 12)) && [[ $($compiler -print-prog-name=accel/nvptx-none/mkoffload) == /* ]] || return
  # The driver translates this PTX for any later card. CUDA 13 refuses GCC's default, sm_30.
  for known in 70 75 80; do
    for architecture in "${architectures[@]}"; do ((${architecture%[af]} >= known)) || break 2; done
    isa=$known
  done
  # Ubuntu's hardening has no meaning on a GPU. GCC 12's table of regions is not position-independent.
  flags+=(-foffload=nvptx-none "-foffload-options=nvptx-none=-misa=sm_$isa" -foffload-options=-lm
    -fcf-protection=none -fno-stack-protector "-Wl,-z,notext")
}

# Before version 21, clang's runtime cannot read what the assembler of CUDA 13 writes.
toolkit_for_clang() {
  local folder release
  for folder in ${OFFLOAD_CUDA:-${CUDA_FOLDER-} /usr/local/cuda-12*}; do
    release=$("$folder/bin/ptxas" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
    [[ $release ]] && ((release <= 12 || $1 >= 21)) && echo "$folder" && return
  done
  false
}

clang_flags() {
  missing="clang has no OpenACC: use GCC or nvc"
  [[ $model == openmp-target ]] || return
  local version runtime toolkit
  version=$($compiler -dumpversion)
  version=${version%%.*}
  runtime=$($compiler -print-file-name=libomptarget.so)
  flags=(-fopenmp -Wno-pass-failed -Wno-unused-command-line-argument)
  # GCC 12 only warns of this, and the same file may have been written for it.
  if [[ $language == c ]]; then flags+=(-Wno-error=implicit-function-declaration); fi
  missing="$compiler cannot compile for a GPU: install clang-tools-$version and libomp-$version-dev (make deps offload)"
  [[ $runtime == /* && $($compiler -print-prog-name=clang-linker-wrapper) == /* ]] || return
  runtime=$(realpath "${runtime%/*}")
  flags+=("-Wl,-rpath,$runtime")
  if ((${#architectures[@]} == 0)); then
    flags+=("-fopenmp-targets=$($compiler -dumpmachine)" -DPOLYBENCH_HOST_AS_DEVICE)
    return
  fi
  missing="clang $version needs the CUDA toolkit 12: install it too, and name its folder in OFFLOAD_CUDA"
  toolkit=$(toolkit_for_clang "$version") || return
  flags+=("${architectures[@]/#/--offload-arch=sm_}" "--cuda-path=$toolkit" -Wno-unknown-cuda-version)
  # The code is optimised once more with the runtime inlined, which unrolls its loops.
  flags+=(-foffload-lto)
  # Without this header, as in conda's toolkit, clang assumes an assembler of the newest release.
  if [[ ! -e $toolkit/include/cuda.h ]]; then flags+=(--cuda-feature=+ptx80); fi
  # Debian's clang does not look there by itself.
  if [[ -e $runtime/libomptarget-nvptx-sm_80.bc ]]; then flags+=("--libomptarget-nvptx-bc-path=$runtime"); fi
}

nvc_flags() {
  flags=(-noswitcherror)
  case $model,${#architectures[@]} in
    openacc,0) flags+=(-acc=host) ;;
    openacc,*) flags+=(-acc=gpu "${architectures[@]/#/-gpu=cc}") ;;
    *,0) flags+=(-mp) ;;
    *) flags+=(-mp=gpu "${architectures[@]/#/-gpu=cc}") ;;
  esac
}

# Such as clang-19, the newest first. A distribution may have the offloading part for only one of them.
versions_of() { compgen -c "$1-" | grep -E "^${1//+/\\+}-[0-9]+$" | sort -urV; }

if [[ $named ]]; then
  mapfile -t candidates < <(echo "$named" && [[ $named =~ ^[a-z+]+$ ]] && versions_of "$named")
else
  clang=clang++ gcc=g++ nvc=nvc++
  [[ $language == c ]] && clang=clang gcc=gcc nvc=nvc
  mapfile -t candidates < <(
    [[ $model == openacc ]] || { versions_of $clang && echo $clang; }
    echo $gcc && versions_of $gcc && echo $nvc
  )
fi

reason="${named:-GCC} is not installed"
for compiler in "${candidates[@]}"; do
  case $($compiler --version 2>/dev/null) in
    "") continue ;;
    *clang*) clang_flags ;;
    *NVIDIA*) nvc_flags ;;
    *"Free Software Foundation"*) gcc_flags ;;
    *) missing="only GCC, clang and nvc are known to offload, and $compiler is none of them" && false ;;
  esac && echo "$compiler ${flags[*]}" && exit
  # The usual GCC's package is the easiest to get.
  if [[ $compiler == "${named:-$gcc}" ]]; then reason=$missing; fi
done
echo "! $reason"
