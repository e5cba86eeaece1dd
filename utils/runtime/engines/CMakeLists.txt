# The engines, which run compiled kernels on the CPU or on an NVIDIA GPU.

find_package(sleef REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set_property(SOURCE common/tool_identity.cpp PROPERTY COMPILE_DEFINITIONS
             EMU_TRANSLATOR_LIBRARY="${SYCL_EMU_TRANSLATOR_LIBRARY}"
             EMU_TRANSLATOR_LLVM="${SYCL_EMU_TRANSLATOR_LLVM}" EMU_LIBDEVICE="${SYCL_EMU_LIBDEVICE}")

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp cpu/*.cpp cuda/*.cpp ../kernel_checks/monitors.cpp
     ../kernel_checks/*/runtime/*.cpp)
add_library(emu_engines STATIC ${sources})
# Headers are most of the compiler's work, so each folder is one unit.
foreach(source ${sources})
  file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
  cmake_path(GET name PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(emu_engines PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(emu_engines SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(emu_engines PRIVATE emu_protocol sleef::sleef fmt::fmt-header-only Threads::Threads
                                          ${CMAKE_DL_LIBS})
add_dependencies(emu_engines sycl-emu-compile)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
