find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(selector_tests compare_test.cpp fuzz.cpp fuzz_test.cpp matcher_test.cpp
                              syntax_test.cpp)
target_link_libraries(selector_tests PRIVATE sycl_selector_compare GTest::gtest_main)
target_compile_options(selector_tests PRIVATE -O0)
gtest_discover_tests(selector_tests TEST_PREFIX selector. DISCOVERY_MODE PRE_TEST)
