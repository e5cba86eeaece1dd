# The library that the harness preloads into tests, so that a crash leaves a backtrace.

add_library(sycl_suite_crash MODULE handler.cpp)
target_compile_options(sycl_suite_crash PRIVATE -Wall -Wextra -fno-exceptions)
# It enters every process of a test, so it must bring no library of its own.
set_target_properties(sycl_suite_crash PROPERTIES LINKER_LANGUAGE C SKIP_BUILD_RPATH ON
                                                  CXX_VISIBILITY_PRESET hidden)
target_link_options(sycl_suite_crash PRIVATE -static-libgcc "LINKER:--as-needed,--exclude-libs,ALL")
install(TARGETS sycl_suite_crash LIBRARY DESTINATION lib)
