// The selected node's parameters, from its declaration; or with none selected, the scene's
// settings.
#pragma once

#include "studio/window/fields.h"

namespace rumple::studio {

class Details {
public:
    std::optional<FieldRequest> draw(Workbench& bench);
    void focus_search() { focuses_search_ = true; }

private:
    void draw_header(Workbench& bench, const graph::SceneNode& node);
    std::optional<FieldRequest> draw_parameters(Workbench& bench, const graph::Scene& scene,
                                                const graph::SceneNode& node);
    void draw_scene(Workbench& bench, const graph::Scene& scene);

    Entry entry_;
    std::string search_, searched_node_;
    bool focuses_search_ = false;
};

}  // namespace rumple::studio
