# The engines, which run compiled kernels on the CPU or on an NVIDIA GPU.

find_package(sleef REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Cached code is keyed by the sources of the compiler that made it.
set(compiler "${CMAKE_CURRENT_SOURCE_DIR}/../compiler")
file(GLOB compiler_sources CONFIGURE_DEPENDS ${compiler}/*.cpp ${compiler}/*.h ${compiler}/*/*.cpp
     ${compiler}/*/*.h)
list(FILTER compiler_sources EXCLUDE REGEX "/compiler/tests/[^/]*$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${compiler_sources})
set(identity ${SYCL_EMU_LLVM_VERSION})
foreach(source IN LISTS compiler_sources)
  file(SHA1 "${source}" hash)
  string(SHA1 identity "${identity}${hash}")
endforeach()
set_source_files_properties(common/compiled_program.cpp PROPERTIES
                            COMPILE_DEFINITIONS EMU_COMPILER_IDENTITY="${identity}")

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp cpu/*.cpp cuda/*.cpp)
add_library(emu_engines STATIC ${sources})
target_include_directories(emu_engines SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(emu_engines PRIVATE emu_protocol sleef::sleef fmt::fmt-header-only Threads::Threads
                                          ${CMAKE_DL_LIBS})
add_dependencies(emu_engines sycl-emu-compile)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
