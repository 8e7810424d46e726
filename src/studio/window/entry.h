// Fields that are typed into. What is typed counts only once it is complete, and only if all of it
// makes sense.
#pragma once

#include "studio/editing/workbench.h"

namespace rumple::studio {

struct Drag {
    double speed = 1;          ///< For each pixel.
    double low = 0, high = 0;  ///< Where dragging stops. A typed number is the caller's to check.
    bool is_whole = false;     ///< Whether it goes in steps of 1.
};

/// One serves any number of fields, as only one is typed into at a time.
class Entry {
public:
    /// A line of text, which is handed over when its editing ends.
    std::optional<std::string> text(const char* id, std::string text, const char* hint = "");

    /// A number that is dragged, or after a double click, typed. A slip is the bench's to report.
    std::optional<double> number(Workbench& bench, const char* id, double value, const Drag& drag);

private:
    std::optional<std::string> take_if_ended();

    std::string typed_;
    std::uint32_t typed_in_ = 0;  ///< ImGui's id of that field.
};

}  // namespace rumple::studio
