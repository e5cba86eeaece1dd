find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(selector_tests compare_test.cpp fuzz.cpp fuzz_test.cpp matcher_test.cpp
                              syntax_test.cpp)
target_link_libraries(selector_tests PRIVATE sycl_selector_compare GTest::gtest_main)
target_compile_options(selector_tests PRIVATE -O0)
add_executable(selector_lister lister.cpp)
target_include_directories(selector_lister PRIVATE "${utils}/include")
target_link_libraries(selector_lister PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(selector_tests PRIVATE LISTER="$<TARGET_FILE:selector_lister>")
add_dependencies(selector_tests selector_lister)
gtest_discover_tests(selector_tests TEST_PREFIX selector. DISCOVERY_MODE PRE_TEST)
