// The menu of node types, which typing narrows.
#pragma once

#include <string>

#include "graph/node_type.h"

namespace rumple::studio {

class AddMenu {
public:
    void open();
    /// Returns the type that was chosen in this frame, or null.
    const graph::NodeType* draw();

private:
    bool opens_ = false;
    std::string search_;
    int current_ = 0;
};

}  // namespace rumple::studio
