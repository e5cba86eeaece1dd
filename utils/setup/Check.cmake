# The `check` target and the CTest test `suite`, which run the suites on the user's own toolchain.

set(SYCL_SUITE_TOOLCHAIN "" CACHE PATH
    "The folder that holds bin/icpx or bin/clang++ (default: the one on PATH)")
set(SYCL_SUITE_DEVICES "" CACHE STRING "The devices to test (default: the emulator and every real one)")
set(SYCL_SUITE_OPTIONS "" CACHE STRING "More arguments of `sycl-suite run`")
find_program(SYCL_SUITE_PYTHON python3 DOC "Python 3.11 or later, with lit")
find_program(SYCL_SUITE_FILECHECK FileCheck PATH_SUFFIXES libexec/llvm lib/llvm-22/bin)

set(run "${CMAKE_COMMAND}" -E env "SYCL_SUITE_PYTHON=${SYCL_SUITE_PYTHON}"
        "SYCL_SUITE_RUNTIME=${PROJECT_BINARY_DIR}")
if(SYCL_SUITE_FILECHECK)
  cmake_path(GET SYCL_SUITE_FILECHECK PARENT_PATH llvm_tools)
  list(APPEND run --modify "PATH=path_list_append:${llvm_tools}")
endif()
list(APPEND run "${PROJECT_SOURCE_DIR}/utils/sycl-suite" run ${SYCL_SUITE_OPTIONS})
if(SYCL_SUITE_TOOLCHAIN)
  list(APPEND run "--toolchain=${SYCL_SUITE_TOOLCHAIN}")
endif()
if(SYCL_SUITE_DEVICES)
  list(JOIN SYCL_SUITE_DEVICES "$<SEMICOLON>" devices)
  list(APPEND run "--devices=${devices}")
endif()

add_custom_target(check COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" COMMAND ${run}
                  USES_TERMINAL VERBATIM)
add_test(NAME suite COMMAND ${run})
set_tests_properties(suite PROPERTIES LABELS suite TIMEOUT 7200)
