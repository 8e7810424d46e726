#pragma once

#include <string>

namespace rumple {

/// The instruction set that the kernels run with on this processor, such as "AVX2".
std::string instruction_set_name();

}  // namespace rumple
