// What a person should know of a shot that goes on all the same.
#pragma once

#include <rumple/core.h>

#include <optional>
#include <string>
#include <vector>

namespace rumple::graph {

struct Warning {
    std::string text;           ///< It is whole, and so names the frames and the place too.
    std::optional<int> frame;   ///< The first that it is about.
    std::optional<Vec3> place;  ///< m: where, in that frame.
    /// It is the same whenever and wherever the same trouble comes up. Empty if `text` is so.
    std::string subject;
};

using Warnings = std::vector<Warning>;

inline std::vector<std::string> texts_of(const Warnings& warnings) {
    std::vector<std::string> texts;
    texts.reserve(warnings.size());
    for (const Warning& warning : warnings) texts.push_back(warning.text);
    return texts;
}

}  // namespace rumple::graph
