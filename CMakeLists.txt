cmake_minimum_required(VERSION 3.25)

file(STRINGS utils/harness/sycl_suite/__init__.py version_line REGEX "^__version__")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(sycl-suite VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "SYCL conformance tests, with a reference Level Zero runtime and a flake tracker")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# ld does not escape spaces in its list of inputs, so each build would link again.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
# Without absolute paths in unity files, ccache serves every checkout from the same objects.
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(BUILD_TESTING "Build the unit tests" ON)
enable_testing()

include(utils/setup/LevelZeroHeaders.cmake)

foreach(part crash runtime selector)
  if(EXISTS "${PROJECT_SOURCE_DIR}/utils/${part}/CMakeLists.txt")
    add_subdirectory(utils/${part})
  endif()
endforeach()
file(GLOB parts CONFIGURE_DEPENDS utils/*/CMakeLists.txt utils/runtime/*/CMakeLists.txt)

include(utils/setup/Check.cmake)
include(utils/setup/Install.cmake)
