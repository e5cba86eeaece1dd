#pragma once

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <string>

namespace emu {

/// A kernel's name as its source spells it.
inline std::string demangleKernel(const std::string &symbol) {
  // A SYCL kernel is named after the type_info name of a class, which is _ZTS and the type.
  if (!symbol.starts_with("_Z"))
    return symbol;
  const char *mangled = symbol.c_str() + (symbol.starts_with("_ZTS") ? 4 : 0);
  const std::unique_ptr<char, void (*)(void *)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

} // namespace emu
