# The reference parser and matcher for ONEAPI_DEVICE_SELECTOR, and the program around them.

add_compile_options(-Wall -Wextra)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH utils)

add_library(sycl_selector STATIC explain.cpp machine.cpp matcher.cpp syntax.cpp)
target_sources(sycl_selector PUBLIC FILE_SET HEADERS BASE_DIRS "${utils}"
                                    FILES explain.h machine.h matcher.h syntax.h)

add_library(sycl_selector_compare STATIC
  compare/child.cpp compare/comparison.cpp compare/family.cpp compare/generator.cpp
  compare/judge.cpp compare/program.cpp compare/server.cpp compare/shrink.cpp)
target_include_directories(sycl_selector_compare PUBLIC "${utils}/include")
find_package(Threads REQUIRED)
target_link_libraries(sycl_selector_compare PUBLIC sycl_selector Threads::Threads)

add_executable(sycl-selector main.cpp)
target_link_libraries(sycl-selector PRIVATE sycl_selector_compare)
# It runs with the libraries of the toolchain under test first on its path, and those may be older.
target_link_options(sycl-selector PRIVATE -static-libstdc++ -static-libgcc)

install(TARGETS sycl-selector sycl_selector RUNTIME DESTINATION bin ARCHIVE DESTINATION lib
                FILE_SET HEADERS DESTINATION include)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
