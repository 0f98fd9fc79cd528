#!/usr/bin/env bash
# The measurements behind docs/performance.md. Build first. Each run is resumed if its file is there.
#
#   scripts/measure.sh gpu FOLDER      the CUDA variants at LARGE, EXTRALARGE and HUGE, and OpenCL at LARGE
#   scripts/measure.sh cpu FOLDER      the CPU variants on all cores from SMALL to LARGE, and on fewer
#   scripts/measure.sh blas FOLDER     openmp beside blas again, for another build of OpenBLAS
#   scripts/measure.sh polly FOLDER    seq through clang 19's parallel Polly, beside openmp
#   scripts/measure.sh ranks FOLDER    starpu beside openmp, and its traffic and memory on more ranks
set -uo pipefail

if (($# != 2)) || [[ ! $1 =~ ^(gpu|cpu|blas|polly|ranks)$ ]]; then
  echo "usage: $0 gpu|cpu|blas|polly|ranks FOLDER" >&2
  exit 2
fi
folder=$2
polybench=$(dirname "$0")/../${BUILD:-build}/polybench
dense=(gemm 2mm 3mm doitgen symm syrk syr2k trmm datamining)
status=0

measure() {
  "$polybench" run "${@:2}" --output "$folder/$1.json" --resume --no-tuning || status=$?
}

gpu() {
  # A worker for each result would spend most of its time on starting CUDA, and the classic kernel
  # as the reference would take longer than everything else together.
  local cuda=(--variant "cuda-simple,cuda,cublas" --reference "cublas,cuda,cuda-simple" --in-process)
  local floats=("${dense[@]}" --type float --variant "cuda,cublas" --reference cuda-simple --in-process)
  measure large "${cuda[@]}" --dataset LARGE --repeat 6
  measure large "${floats[@]}" --dataset LARGE --repeat 6
  measure extralarge "${cuda[@]}" --dataset EXTRALARGE --repeat 2
  measure extralarge "${floats[@]}" --dataset EXTRALARGE --repeat 2
  measure opencl --variant cuda-simple,opencl --reference cuda --in-process --dataset LARGE --repeat 6
  measure huge "${cuda[@]}" --dataset HUGE --repeat 1
}

cpu() {
  local cores threads fewer=()
  cores=$(nproc)
  for ((threads = 1; threads < cores; threads *= 2)); do
    fewer+=(--threads "$threads")
  done
  measure large --variant openmp,blas --reference openmp-simple --repeat 9
  measure large --variant openmp-simple --reference openmp --repeat 1
  ((cores == 1)) || measure large --variant openmp --reference blas,openmp-simple "${fewer[@]}" --repeat 1
  measure small --variant seq,openmp-simple,openmp --dataset SMALL,MEDIUM --repeat 15
  measure huge atax bicg mvt gemver gesummv trisolv --variant openmp,openmp-simple --dataset HUGE --repeat 5
  measure large --variant seq --reference openmp --repeat 1
}

blas() {
  measure other-blas blas kernels datamining cholesky lu ludcmp trisolv --variant openmp,blas \
    --reference openmp,blas --repeat 9
}

polly() {
  measure polly --variant seq,openmp --reference openmp-simple --repeat 3 --timeout 60 --cc clang-19 \
    --cflags="-fopenmp -mllvm -polly -mllvm -polly-parallel -mllvm -polly-omp-backend=LLVM -mllvm -polly-vectorizer=stripmine"
}

ranks() {
  measure ranks gemm cholesky lu --variant openmp,starpu --reference blas --dataset EXTRALARGE --ranks 1,2 --repeat 15
  measure ranks gemm cholesky lu --variant starpu --dataset HUGE --ranks 1,2,4,9 --threads 1 --repeat 1
}

mkdir -p "$folder" || exit 2
"$polybench" devices --measure || exit
case $1 in
  gpu) gpu ;;
  cpu) cpu ;;
  blas) blas ;;
  polly) polly ;;
  ranks) ranks ;;
esac
exit "$status"
