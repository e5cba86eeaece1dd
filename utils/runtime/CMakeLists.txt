# The reference runtime: a Level Zero driver, and the launcher that selects it.

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(SYCL_EMU_SANITIZE "" CACHE STRING "Sanitizers for the runtime, such as address,undefined")
if(SYCL_EMU_SANITIZE)
  add_compile_options(-fsanitize=${SYCL_EMU_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${SYCL_EMU_SANITIZE})
endif()

include_directories("${CMAKE_CURRENT_SOURCE_DIR}")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_library(emu_support STATIC support/subprocess.cpp)

add_subdirectory(compiler)
add_subdirectory(engines)

file(GLOB sources CONFIGURE_DEPENDS settings/*.cpp)
add_library(emu_settings STATIC ${sources})
set_target_properties(emu_settings PROPERTIES UNITY_BUILD ON)

add_library(emu_driver OBJECT)
foreach(folder api checks core faults library trace)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(emu_driver PRIVATE ${sources})
  # Headers are most of the compiler's work, so each folder is one unit.
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(emu_driver PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
find_program(SYCL_EMU_SYMBOLIZER llvm-symbolizer REQUIRED DOC "Names the host's frames in findings")
set(level_zero_header "${PROJECT_BINARY_DIR}/include/level_zero/ze_api.h")
add_custom_command(OUTPUT level_zero_rows.inc DEPENDS trace/describe_api.cmake "${level_zero_header}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DHEADER=${level_zero_header}" -DOUTPUT=level_zero_rows.inc
          -P "${CMAKE_CURRENT_SOURCE_DIR}/trace/describe_api.cmake")
target_sources(emu_driver PRIVATE level_zero_rows.inc)
target_include_directories(emu_driver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(emu_driver PRIVATE EMU_SYMBOLIZER="${SYCL_EMU_SYMBOLIZER}")
target_link_libraries(emu_driver PUBLIC emu_settings emu_support LevelZero::Headers fmt::fmt-header-only
                                        Threads::Threads
                                 PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_library(ze_sycl_emu MODULE)
target_link_libraries(ze_sycl_emu PRIVATE emu_driver emu_engines)
# nodelete: the loader unloads its drivers while their threads still run.
target_link_options(ze_sycl_emu PRIVATE "LINKER:-z,nodelete,--no-undefined,--as-needed"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map")

add_executable(sycl-emu launcher/main.cpp)
target_compile_definitions(sycl-emu PRIVATE SYCL_EMU_VERSION="${PROJECT_VERSION}")
target_link_libraries(sycl-emu PRIVATE emu_settings)
add_dependencies(sycl-emu ze_sycl_emu)
configure_file(launcher/sycl-emu-gdb.py "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/sycl-emu-gdb.py" COPYONLY)

# The program under test may have loaded an older C++ library than the one that these were built for.
foreach(target sycl-emu ze_sycl_emu)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
endforeach()

install(TARGETS sycl-emu ze_sycl_emu RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES launcher/sycl-emu-gdb.py DESTINATION lib)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
