// Sorts strings by the parts of the grammar that they use, or by their first mistake.
#pragma once

#include <string>
#include <string_view>

namespace selector {

/// The strings that are valid but for whitespace, which the documents leave open.
inline constexpr const char *openFamily = "open/whitespace";

/// Such as "valid/discard-only/index" or "invalid/too-deep". Each family is a case of its own, so
/// that a known defect in one hides nothing in the others.
std::string familyOf(std::string_view text);

} // namespace selector
