# Defines LevelZero::Headers, for <level_zero/ze_api.h>, from installed headers or else fetched ones.

find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h PATHS /usr/local/include /usr/include
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder that holds level_zero/ze_api.h")
if(NOT EXISTS "${LEVEL_ZERO_INCLUDE_DIR}/level_zero/ze_api.h")
  execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/fetch-level-zero-headers"
                  OUTPUT_VARIABLE fetched OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(LEVEL_ZERO_INCLUDE_DIR "${fetched}" CACHE PATH "The folder that holds level_zero/ze_api.h" FORCE)
endif()

# Only this one folder is exposed: all of /usr/include would clash with a compiler's own sysroot.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${LEVEL_ZERO_INCLUDE_DIR}/level_zero" "${PROJECT_BINARY_DIR}/include/level_zero" SYMBOLIC)

add_library(LevelZero::Headers INTERFACE IMPORTED GLOBAL)
target_include_directories(LevelZero::Headers INTERFACE "${PROJECT_BINARY_DIR}/include")
