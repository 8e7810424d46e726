// The files of the page, which the build makes from studio/ and puts into the program.
#pragma once

#include <string_view>

namespace rumple::studio {

/// Empty if there is none of that name.
std::string_view page_file(std::string_view name);

}  // namespace rumple::studio
