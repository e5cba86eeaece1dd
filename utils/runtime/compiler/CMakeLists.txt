# sycl-emu-compile, which turns SPIR-V into x86-64 code or PTX.

find_package(LLVM 22.1 REQUIRED CONFIG)
find_file(SYCL_EMU_LIBDEVICE libdevice.10.bc PATHS ENV CUDA_PATH /usr/local/cuda
          PATH_SUFFIXES nvvm/libdevice DOC "CUDA's math library, for kernels on an NVIDIA GPU")
add_subdirectory(translator)

add_library(emu_protocol STATIC protocol.cpp)
target_link_libraries(emu_protocol PUBLIC emu_support PRIVATE nlohmann_json::nlohmann_json)

add_executable(sycl-emu-compile)
foreach(folder . cpu debug esimd faults image lowering matrix module ptx)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/protocol\\.cpp$")
  target_sources(sycl-emu-compile PRIVATE ${sources})
  # Parsing LLVM's headers is most of the work, so each folder is one unit.
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
file(GLOB sources CONFIGURE_DEPENDS ../kernel_checks/passes.cpp ../kernel_checks/*/compiler/*.cpp)
target_sources(sycl-emu-compile PRIVATE ${sources})
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP kernel_checks)
set_target_properties(sycl-emu-compile PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(sycl-emu-compile SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(sycl-emu-compile PRIVATE -O1)
target_compile_definitions(sycl-emu-compile PRIVATE EMU_LIBDEVICE="${SYCL_EMU_LIBDEVICE}")
add_dependencies(sycl-emu-compile sycl-emu-translate)

llvm_map_components_to_libnames(llvm_libraries bitwriter irreader linker passes nvptxcodegen x86codegen)
target_link_libraries(sycl-emu-compile PRIVATE emu_protocol ${llvm_libraries})
# Each program that compiles a kernel starts it. A shared LLVM would triple that time.
set_target_properties(sycl-emu-compile PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_options(sycl-emu-compile PRIVATE -no-pie -static-libstdc++ -static-libgcc
                    "LINKER:--gc-sections,--as-needed")

install(TARGETS sycl-emu-compile RUNTIME DESTINATION bin)
