# sycl-emu-translate, the program around Khronos's SPIR-V translator.

find_library(SYCL_EMU_TRANSLATOR_LIBRARY libLLVMSPIRVLib.so.22.1 DOC "The SPIR-V translator's library")
if(NOT EXISTS "${SYCL_EMU_TRANSLATOR_LIBRARY}")
  # It cannot share the pinned environment: it needs a later patch of LLVM than llvmdev allows.
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/utils/setup/make-environment"
                          libllvmspirv22=22.1.6 libllvm22=22.1.8
                  OUTPUT_VARIABLE fetched OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(SYCL_EMU_TRANSLATOR_LIBRARY "${fetched}/lib/libLLVMSPIRVLib.so.22.1"
      CACHE FILEPATH "The SPIR-V translator's library" FORCE)
endif()
cmake_path(GET SYCL_EMU_TRANSLATOR_LIBRARY PARENT_PATH folder)
find_library(SYCL_EMU_TRANSLATOR_LLVM libLLVM.so.22.1 PATHS "${folder}" NO_DEFAULT_PATH)
find_library(SYCL_EMU_TRANSLATOR_LLVM libLLVM.so.22.1 REQUIRED DOC "The LLVM that the translator runs on")

add_executable(sycl-emu-translate main.cpp)
target_include_directories(sycl-emu-translate SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sycl-emu-translate PRIVATE "${SYCL_EMU_TRANSLATOR_LIBRARY}"
                                                 "${SYCL_EMU_TRANSLATOR_LLVM}" ${CMAKE_DL_LIBS})
set_target_properties(sycl-emu-translate PROPERTIES CXX_VISIBILITY_PRESET default)
install(TARGETS sycl-emu-translate RUNTIME DESTINATION bin)
