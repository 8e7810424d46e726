// What other programs call Rumple's nodes, so that a search for their words finds ours.
#pragma once

#include <span>
#include <string_view>

namespace rumple::studio {

struct OtherWords {
    std::string_view type;
    std::string_view words;  ///< Parted by commas.
};

std::span<const OtherWords> other_words();

}  // namespace rumple::studio
