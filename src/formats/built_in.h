// What the build puts into this layer; see built_in.cpp.in.
#pragma once

#include <string_view>
#include <vector>

namespace rumple {

/// The checkout whose launcher built this program. Empty if it was built in another way.
std::string_view launcher_checkout();

struct Script {
    std::string_view name, text;
};

/// The files usd/*.py.
std::vector<Script> usd_scripts();

}  // namespace rumple
