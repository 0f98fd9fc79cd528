#!/usr/bin/env bash
# The measurements behind docs/performance.md. Build first. A run is resumed if its file is there.
#
#   scripts/measure.sh all FOLDER         the next five
#   scripts/measure.sh gpu FOLDER         the CUDA variants at MEDIUM, LARGE and HUGE, and OpenCL at LARGE
#   scripts/measure.sh shapes FOLDER      cuda beside cublas on drawn shapes; SEED=2 draws others
#   scripts/measure.sh cpu FOLDER         the CPU variants on all cores from SMALL to LARGE, and on fewer
#   scripts/measure.sh ranks FOLDER       starpu beside openmp
#   scripts/measure.sh figures FOLDER     a report with figures on each file, in build/reports
#
#   scripts/measure.sh cpu-shapes FOLDER  openmp beside blas and mkl, or else openmp-simple, on drawn shapes
#   scripts/measure.sh libraries FOLDER   openmp beside blas and mkl at LARGE, on all cores and on two
#   scripts/measure.sh stencils FOLDER    openmp's stencils on all cores and on half, beside openmp-simple
#   scripts/measure.sh blas FOLDER        openmp beside blas again, for another build of OpenBLAS
#   scripts/measure.sh polly FOLDER       seq through clang 19's parallel Polly, beside openmp
#   scripts/measure.sh python FOLDER      every framework beside cuda and cublas
#   scripts/measure.sh offload FOLDER     openmp-target and openacc beside cuda-simple; NAME=gcc names the file
#   scripts/measure.sh traffic FOLDER     what starpu sends and holds on up to nine ranks
set -uo pipefail

parts='all|gpu|shapes|cpu|ranks|figures|cpu-shapes|libraries|stencils|blas|polly|python|offload|traffic'
if (($# != 2)) || [[ ! $1 =~ ^($parts)$ ]]; then
  echo "usage: $0 $parts FOLDER" >&2
  exit 2
fi
folder=$2
root=$(dirname "$0")/..
build=$root/${BUILD:-build}
polybench=$build/polybench
dense=(gemm 2mm 3mm doitgen symm syrk syr2k trmm datamining)
status=0

measure() {
  "$polybench" run "${@:2}" --output "$folder/$1.json" --resume --no-tuning || status=$?
}

has_gpu() {
  [[ $("$polybench" devices) != *", of cuda: "* ]] || return 0
  echo "There is no CUDA device, so the GPU's runs are left out." >&2
  return 1
}

gpu() {
  has_gpu || return 0
  measure gpu-medium "${dense[@]}" --type double,float --variant cuda,cublas --dataset MEDIUM --repeat 9
  # The classic kernel as the reference would take longer than everything else together.
  measure gpu-large --variant cuda-simple,cuda,cublas,opencl --reference openmp --dataset LARGE --repeat 5
  measure gpu-large "${dense[@]}" --type float --variant cuda,cublas --reference openmp --dataset LARGE --repeat 5
  measure gpu-huge jacobi-2d heat-3d fdtd-2d adi seidel-2d deriche --variant cuda --reference cuda-simple --dataset HUGE --repeat 3
  measure gpu-huge "${dense[@]}" cholesky lu ludcmp --variant cuda,cublas --reference cublas,cuda \
    --dataset HUGE --repeat 3
}

# $1: a kernel; $2: the file of a variant
has_variant() { [[ -n $(find "$root"/{linear-algebra,datamining} -path "*/$1/$2") ]]; }

shapes() {
  has_gpu || return 0
  local kernel sizes
  while read -r kernel sizes; do
    has_variant "$kernel" cublas.cu || continue
    measure gpu-shapes "$kernel" --size "$sizes" --type double,float --variant cuda,cublas \
      --reference cublas,cuda --in-process --repeat 5 >/dev/null </dev/null
  done < <(python3 "$root/scripts/draw_shapes.py" "${SEED:-1}")
}

cpu_shapes() {
  local kernel sizes peer samples
  while read -r kernel sizes; do
    # One run of openmp-simple can take 20 s.
    peer=openmp-simple samples=3
    ! has_variant "$kernel" blas.cpp || peer=blas,mkl samples=9
    measure cpu-shapes "$kernel" --size "$sizes" --variant "openmp,$peer" --reference "$peer,openmp" \
      --repeat "$samples" >/dev/null </dev/null
  done < <(python3 "$root/scripts/draw_shapes.py" "${SEED:-1}")
}

cpu() {
  local cores threads fewer=()
  cores=$(nproc)
  for ((threads = 1; threads < cores; threads *= 2)); do
    fewer+=(--threads "$threads")
  done
  measure cpu-large --variant openmp,blas --reference openmp-simple --repeat 9
  measure cpu-large --variant openmp-simple --reference openmp --repeat 1
  ((cores == 1)) || measure cpu-large --variant openmp --reference blas,openmp-simple "${fewer[@]}" --repeat 1
  measure cpu-small --variant seq,openmp-simple,openmp --dataset SMALL,MEDIUM --repeat 15
  measure cpu-huge atax bicg mvt gemver gesummv trisolv --variant openmp,openmp-simple --dataset HUGE --repeat 5
  measure cpu-large --variant seq --reference openmp --repeat 1
}

libraries() {
  local kernels=("${dense[@]}" cholesky lu ludcmp)
  measure dense "${kernels[@]}" --variant openmp,blas,mkl --reference openmp,blas --repeat 15
  measure dense-two-cores "${kernels[@]}" --variant openmp,mkl --reference openmp,blas --threads 2 --repeat 9
}

stencils() {
  local threads=(--threads "$(nproc)" --threads $(($(nproc) / 2)))
  measure stencils jacobi-2d heat-3d fdtd-2d --variant openmp,openmp-simple --reference openmp "${threads[@]}" --repeat 5
  measure stencils adi seidel-2d --variant openmp --reference openmp-simple "${threads[@]}" --repeat 5
}

blas() {
  measure other-blas blas kernels datamining cholesky lu ludcmp trisolv --variant openmp,blas \
    --reference openmp,blas --repeat 9
}

polly() {
  measure polly --variant seq,openmp --reference openmp-simple --repeat 3 --timeout 60 --cc clang-19 \
    --cflags="-fopenmp -mllvm -polly -mllvm -polly-parallel -mllvm -polly-omp-backend=LLVM -mllvm -polly-vectorizer=stripmine"
}

frameworks() {
  measure python gemm atax jacobi-2d --variant cuda,cublas,cupy,torch,jax,triton --reference openmp --repeat 5
  measure python gemm atax --variant numpy,numba --reference openmp --repeat 5
  measure python jacobi-2d --variant numpy,numba --reference openmp --repeat 1
}

offload() {
  has_gpu || return 0
  local name=offload${NAME:+-$NAME}
  measure "$name" --variant cuda-simple,openmp-target,openacc --reference openmp --repeat 3
  measure "$name" gemm --variant seq,openmp-simple,openmp,cuda --reference blas --repeat 3
}

ranks() {
  measure ranks gemm cholesky lu --variant openmp,starpu --reference blas --dataset EXTRALARGE --ranks 1,2 --repeat 15
}

traffic() {
  measure traffic gemm cholesky lu --variant starpu --dataset HUGE --ranks 1,2,4,9 --threads 1 --repeat 1
}

figures() {
  local file name baseline
  for file in "$folder"/*.json; do
    name=$(basename "$file" .json)
    baseline=()
    [[ $name != gpu-large ]] || baseline=(--baseline cuda-simple)
    "$polybench" report "$file" "${baseline[@]}" --figures svg --output "$build/reports/$name.html" || status=$?
  done
}

mkdir -p "$folder" "$build/reports" || exit 2
[[ $1 == figures ]] || "$polybench" devices --measure || exit
case $1 in
  all) gpu; shapes; cpu; ranks; figures ;;
  gpu) gpu ;;
  shapes) shapes ;;
  cpu) cpu ;;
  ranks) ranks ;;
  figures) figures ;;
  cpu-shapes) cpu_shapes ;;
  libraries) libraries ;;
  stencils) stencils ;;
  blas) blas ;;
  polly) polly ;;
  python) frameworks ;;
  offload) offload ;;
  traffic) traffic ;;
esac
exit "$status"
