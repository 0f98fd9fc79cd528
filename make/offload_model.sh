#!/usr/bin/env bash
# Prints the model of a file's offload directives, if it has any:  offload_model.sh PREPROCESSOR_COMMAND...
# A file that does not compile is left for the compiler to explain.
directives() { "$@" 2>/dev/null | sed -n 's/^[[:space:]]*#[[:space:]]*pragma[[:space:]]*//p'; }
has() { grep -qE "^$1\\b" <<<"$found"; }

found=$(directives "$@")
if has 'omp\s+target'; then
  echo openmp-target
  exit
fi
# A file with one branch for OpenMP and one for OpenACC takes the second only if its flags say so.
has 'acc' || has 'omp\s+parallel' || found=$(directives "$@" -D_OPENACC=201711)
if has 'acc'; then echo openacc; fi
