// Bytes that leave the library, and must come back whole and to their owner.
#pragma once

#include <string>
#include <string_view>

namespace rumple {

/// `owner` is any description of what may open them.
std::string sealed(std::string_view owner, std::string contents);

/// Fails, with the cause, if they are damaged or another owner's.
std::string_view unsealed(std::string_view owner, std::string_view bytes);

}  // namespace rumple
