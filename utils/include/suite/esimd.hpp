// The device under test, with the ESIMD extension under short names.
#pragma once

#include "device.hpp"

#include <sycl/ext/intel/esimd.hpp>

namespace esimd = sycl::ext::intel::esimd;
namespace lsc = sycl::ext::intel::experimental::esimd;
