# Defines LevelZero::Headers, for <level_zero/ze_api.h>, from installed headers if they are new enough,
# or else from fetched ones.

set(LEVEL_ZERO_INCLUDE_DIR "" CACHE PATH "A folder that holds level_zero/ze_api.h, to try first")
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /include OUTPUT_VARIABLE candidates)
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/fetch-level-zero-headers" ${LEVEL_ZERO_INCLUDE_DIR}
                        ${candidates} /usr/local/include /usr/include
                OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# Only this one folder is exposed: all of /usr/include would clash with a compiler's own sysroot.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${headers}/level_zero" "${PROJECT_BINARY_DIR}/include/level_zero" SYMBOLIC)

add_library(LevelZero::Headers INTERFACE IMPORTED GLOBAL)
target_include_directories(LevelZero::Headers INTERFACE "${PROJECT_BINARY_DIR}/include")
