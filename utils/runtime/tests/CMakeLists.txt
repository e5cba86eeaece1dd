find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(emu_driver_tests ${sources})
target_link_libraries(emu_driver_tests PRIVATE emu_driver GTest::gtest_main)
target_compile_definitions(emu_driver_tests PRIVATE RUNTIME_SOURCES="${PROJECT_SOURCE_DIR}/utils/runtime")
# These tests are run once, so optimising them would only make the build longer.
target_compile_options(emu_driver_tests PRIVATE -O0)
set_target_properties(emu_driver_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
gtest_discover_tests(emu_driver_tests TEST_PREFIX driver. DISCOVERY_MODE PRE_TEST)
