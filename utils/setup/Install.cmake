# `cmake --install` and CPack. The tests and the harness keep the layout of a checkout.

set(top share/sycl-suite)
set(sources USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN ".*" EXCLUDE)
install(DIRECTORY KernelArgs SYCL ESIMD Selector Plugins docs DESTINATION ${top} OPTIONAL ${sources})
install(FILES LICENSE README.md known-issues.toml lit.cfg.py DESTINATION ${top} OPTIONAL)
install(DIRECTORY utils/benchmarks utils/include utils/setup DESTINATION ${top}/utils ${sources})
install(DIRECTORY utils/harness/sycl_suite DESTINATION ${top}/utils/harness ${sources})
install(PROGRAMS utils/sycl-suite DESTINATION ${top}/utils)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/installed")
file(CREATE_LINK ../${top}/utils/sycl-suite "${PROJECT_BINARY_DIR}/installed/sycl-suite" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/installed/sycl-suite" DESTINATION bin)

set(CPACK_GENERATOR TXZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The sycl-suite project")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_IGNORE_FILES "/build/" "/\\\\.git/" "/__pycache__/")
include(CPack)
