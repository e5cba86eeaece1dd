find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(emu_driver_tests
  checks_test.cpp faults_test.cpp host_engine.cpp machine_test.cpp memory_test.cpp module_test.cpp
  queue_test.cpp session.cpp)
target_link_libraries(emu_driver_tests PRIVATE emu_driver GTest::gtest_main)
# These tests are run once, so optimising them would only make the build longer.
target_compile_options(emu_driver_tests PRIVATE -O0)
set_target_properties(emu_driver_tests PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(emu_driver_tests TEST_PREFIX driver. DISCOVERY_MODE PRE_TEST)
