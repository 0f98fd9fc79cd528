/* What a variant's module says of itself. The record has an ELF section of its own, so that the
   planner reads it without running the module's code or loading the libraries it needs. */
#ifndef POLYBENCH_MANIFEST_H
#define POLYBENCH_MANIFEST_H

/* Raised whenever a module built earlier could no longer be called. */
#define POLYBENCH_MODULE_VERSION 2

#define POLYBENCH_MANIFEST_FLOAT 1
#define POLYBENCH_MANIFEST_DOUBLE 2
#define POLYBENCH_MANIFEST_INT 4

/* A classic kernel function, and one that takes the host's arrays to a device itself. */
#define POLYBENCH_CLASSIC 1
#define POLYBENCH_CLASSIC_WITH_COPIES 2

struct polybench_manifest {
  unsigned version;
  unsigned types;   /* POLYBENCH_MANIFEST_FLOAT and the others, or-ed */
  unsigned classic; /* one of the two above, or 0 for a C++ variant */
  char backend[20];
};

#define POLYBENCH_MANIFEST_SECTION "polybench_manifest"
#define POLYBENCH_MANIFEST(types, classic, backend)                                           \
  __attribute__((used,                                                                        \
                 section(POLYBENCH_MANIFEST_SECTION))) static const struct polybench_manifest \
      polybench_module_manifest = {POLYBENCH_MODULE_VERSION, types, classic, backend}

/* A module with offload directives also has this record, from offload/module.h. */
#define POLYBENCH_OFFLOAD_SECTION "polybench_offload"
#define POLYBENCH_OFFLOAD_RESIDENT 1
#define POLYBENCH_OFFLOAD_COPIED_ON_HOST 2

struct polybench_offload {
  unsigned arrays; /* one of the two above, or 0 */
  char model[20];
  char why_on_host[400];
};

#define POLYBENCH_EXPORT __attribute__((visibility("default")))

#endif
