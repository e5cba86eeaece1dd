// Call stacks and lines of source as people read them. Each line begins with `indent`.
#pragma once

#include "core/source_frame.h"

namespace emu {

/// Such as "a.cpp:7".
std::string fileAndLine(const SourceFrame &frame);

/// The frame's line of source, with its column marked. Empty if the file cannot be read.
std::string excerptOf(const SourceFrame &frame, std::string_view indent);

/// The frames up to the user's outermost, with long runs of the libraries' folded.
std::string framesAsText(const SourceFrames &frames, std::string_view indent);

/// Such as "allocated by sycl::malloc_device<int>:", and below that the user's frames.
std::string stackAsText(std::string_view event, const SourceFrames &frames,
                        std::string_view indent);

} // namespace emu
