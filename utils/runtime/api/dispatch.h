// The table of entry points that the loader asks for.
#pragma once

#include <level_zero/ze_ddi.h>

namespace emu {

using Dispatch = ze_dditable_t;

/// All entry points, without any planted fault.
const Dispatch &soundDispatch();

// Each fills in the entry points of one file.
void addDriverCalls(Dispatch &table);
void addDeviceCalls(Dispatch &table);
void addMemoryCalls(Dispatch &table);
void addVirtualMemoryCalls(Dispatch &table);
void addIpcCalls(Dispatch &table);
void addMutableListCalls(Dispatch &table);
void addQueueCalls(Dispatch &table);
void addAppendCalls(Dispatch &table);
void addEventCalls(Dispatch &table);
void addModuleCalls(Dispatch &table);
void addKernelCalls(Dispatch &table);
void addLaunchCalls(Dispatch &table);
void addImageCalls(Dispatch &table);
void addImageCopyCalls(Dispatch &table);
void addUnsupportedCalls(Dispatch &table);

/// Intel's own, earlier form of zeEventCounterBasedCreate, which programs get by its name.
ze_pfnEventCounterBasedCreate_t intelCounterBasedEventCreate();

} // namespace emu
