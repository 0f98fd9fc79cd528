/* POLYBENCH_PHASE("name") ends one part of a variant and begins the next. `polybench explain` shows
   the time of each, and in CUDA code each is an NVTX range. Otherwise it costs next to nothing. */
#ifndef POLYBENCH_PHASE_H
#define POLYBENCH_PHASE_H

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("default"))) void polybench_begin_phase(const char* name);

#define POLYBENCH_PHASE(name) (polybench_begin_phase ? polybench_begin_phase(name) : (void)0)

#endif
