#include "core/frames_text.h"

#include "core/short_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

namespace emu {
namespace {

/// Of a longer line, only this much around the column is shown.
constexpr std::size_t maxExcerptBytes = 160;
constexpr std::size_t maxFramesShown = 16;

using FrameSpan = std::span<const SourceFrame>;

bool isUsers(const SourceFrame &frame) { return !frame.isLibrary; }

/// All of them if none is the user's.
FrameSpan upToUsersOutermost(FrameSpan frames) {
  const auto last = std::find_if(frames.rbegin(), frames.rend(), isUsers);
  return last == frames.rend() ? frames : frames.first(frames.rend() - last);
}

std::string frameAsText(const SourceFrame &frame, std::size_t number, std::string_view indent) {
  const std::string name = frame.function.empty() ? "?" : shortFunctionName(frame.function);
  if (frame.line == 0)
    return fmt::format("{}#{} {} ({})\n", indent, number, name, frame.file);
  const std::size_t headers = frame.file.rfind("/include/sycl/");
  return fmt::format(
      "{}#{} {} at {}{}\n", indent, number, name,
      fileAndLine(frame).substr(headers == std::string::npos ? 0 : headers + std::size("/include")),
      frame.column ? fmt::format(":{}", frame.column) : "");
}

/// Of each run of the libraries' frames, `kept` are shown at each end.
std::string foldedFrames(FrameSpan frames, std::size_t kept, std::string_view indent) {
  std::string text;
  for (std::size_t i = 0, shown = 0; i < frames.size(); ++i, ++shown) {
    if (shown == maxFramesShown)
      return text + fmt::format("{}... {} more\n", indent, frames.size() - i);
    const auto here = frames.begin() + std::ptrdiff_t(i);
    const std::size_t before = std::find_if(std::reverse_iterator(here), frames.rend(), isUsers) -
                               std::reverse_iterator(here);
    const std::size_t left = std::find_if(here, frames.end(), isUsers) - here;
    if (before >= kept && left > kept + 1) {
      text += fmt::format("{}... {} frames of libraries\n", indent, left - kept);
      i += left - kept - 1;
    } else {
      text += frameAsText(frames[i], i, indent);
    }
  }
  return text;
}

} // namespace

std::string fileAndLine(const SourceFrame &frame) {
  return fmt::format("{}:{}", frame.file, frame.line);
}

std::string excerptOf(const SourceFrame &frame, std::string_view indent) {
  // A program may have been compiled from a pipe or a terminal.
  if (std::error_code ignored; !std::filesystem::is_regular_file(frame.file, ignored))
    return "";
  std::ifstream file(frame.file);
  std::string text;
  for (std::uint32_t line = 0; line < frame.line; ++line)
    if (!std::getline(file, text))
      return "";
  text.erase(text.find_last_not_of(" \t\r") + 1);
  const std::size_t column = std::min<std::size_t>(std::max(frame.column, 1U) - 1, text.size());
  const std::size_t first =
      text.size() > maxExcerptBytes ? column - std::min(column, maxExcerptBytes / 2) : 0;
  std::string margin;
  for (const char letter : text.substr(first, column - first))
    if ((letter & 0xc0) != 0x80) // The later bytes of a letter in UTF-8 take no room.
      margin += letter == '\t' ? '\t' : ' ';
  return fmt::format("{}{:>4} | {}\n", indent, frame.line, text.substr(first, maxExcerptBytes)) +
         (frame.column == 0 ? ""
                            : fmt::format("{}{:>{}} | {}^\n", indent, "",
                                          fmt::formatted_size("{:>4}", frame.line), margin));
}

std::string framesAsText(const SourceFrames &frames, std::string_view indent) {
  return foldedFrames(upToUsersOutermost(frames), 2, indent);
}

std::string stackAsText(std::string_view event, const SourceFrames &frames,
                        std::string_view indent) {
  if (frames.empty())
    return "";
  const std::string inner = std::string(indent) + "  ";
  const auto user = std::ranges::find_if(frames, isUsers);
  if (user == frames.end())
    return fmt::format("{}{}:\n{}", indent, event, foldedFrames(frames, 4, inner));
  const std::string callee = user == frames.begin() || user[-1].function.empty()
                                 ? ""
                                 : " by " + shortFunctionName(user[-1].function);
  return fmt::format("{}{}{}:\n{}", indent, event, callee,
                     foldedFrames(upToUsersOutermost({user, frames.end()}), 0, inner));
}

} // namespace emu
