find_package(GTest REQUIRED)
include(GoogleTest)
find_program(SPIRV_AS spirv-as REQUIRED)

foreach(name increment untyped_fma)
  list(APPEND modules "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${name}.spvasm VERBATIM
    COMMAND "${SPIRV_AS}" --target-env spv1.4 "${CMAKE_CURRENT_SOURCE_DIR}/${name}.spvasm" -o ${name}.spv)
endforeach()

file(GLOB check_tests CONFIGURE_DEPENDS ../../kernel_checks/*/tests/*.cpp)
add_executable(emu_engine_tests cache_test.cpp printf_test.cpp program_test.cpp ${check_tests} ${modules})
target_link_libraries(emu_engine_tests PRIVATE emu_driver emu_engines GTest::gtest_main)
target_compile_definitions(emu_engine_tests PRIVATE MODULE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(emu_engine_tests PRIVATE -O0)
set_target_properties(emu_engine_tests PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(emu_engine_tests TEST_PREFIX engines. DISCOVERY_MODE PRE_TEST
                     PROPERTIES ENVIRONMENT "SYCL_EMU_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache")
