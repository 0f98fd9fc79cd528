# Polybench::polybench is the compiled library. Polybench::source compiles it with your target's own
# options, as PAPI and OpenMP need.
get_filename_component(_polybench_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)

if(NOT TARGET Polybench::polybench)
  add_library(Polybench::polybench STATIC IMPORTED)
  add_library(Polybench::source INTERFACE IMPORTED)
  set_target_properties(Polybench::polybench Polybench::source PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_polybench_prefix}/include/polybench"
    INTERFACE_LINK_LIBRARIES m)
  set_target_properties(Polybench::polybench PROPERTIES
    IMPORTED_LOCATION "${_polybench_prefix}/lib/libpolybench.a")
  set_target_properties(Polybench::source PROPERTIES
    INTERFACE_SOURCES "${_polybench_prefix}/include/polybench/polybench.c")
endif()
unset(_polybench_prefix)
