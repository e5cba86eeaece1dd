# sycl-emu-compile, which turns SPIR-V into x86-64 code or PTX.

find_package(LLVM 19.1 REQUIRED CONFIG)
find_program(SYCL_EMU_LLVM_SPIRV llvm-spirv-${LLVM_VERSION_MAJOR} REQUIRED)
set(SYCL_EMU_LLVM_VERSION ${LLVM_PACKAGE_VERSION} PARENT_SCOPE)

add_library(emu_protocol STATIC protocol.cpp subprocess.cpp)
target_link_libraries(emu_protocol PRIVATE nlohmann_json::nlohmann_json)

add_library(emu_compiler OBJECT)
foreach(folder . cpu esimd faults lowering module ptx)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(protocol|subprocess)\\.cpp$")
  target_sources(emu_compiler PRIVATE ${sources})
  # Parsing LLVM's headers is most of the work, so each folder is one unit.
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(emu_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(emu_compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# -Wno-cpp: LLVM 19 includes <ciso646>.
target_compile_options(emu_compiler PRIVATE -O1 -Wno-cpp)
target_compile_definitions(emu_compiler PRIVATE EMU_LLVM_SPIRV="${SYCL_EMU_LLVM_SPIRV}")
