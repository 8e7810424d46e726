// The widget for a parameter's value, chosen by its declaration.
#pragma once

#include "graph/arguments.h"
#include "studio/window/entry.h"

namespace rumple::studio {

/// What a field asks of the rest of the studio.
struct FieldRequest {
    enum class Kind : std::uint8_t { browse, pick_points };
    Kind kind = Kind::browse;
    std::string node;
    const graph::Parameter* parameter = nullptr;
};

struct Field {
    Workbench& bench;
    Entry& entry;
    const graph::SceneNode& node;
    const graph::Parameter& parameter;
    const graph::Value* given;
    std::optional<Vec3> preset;

    /// The numbers at the playhead. Nothing if it has none, or they are not plain numbers or keys.
    [[nodiscard]] std::optional<Vec3> numbers() const;
    [[nodiscard]] double time() const { return bench.playhead() / bench.scene().fps; }
    void set(graph::Value value, std::string_view gesture = {}) const;

    /// As wide as the cell that it is in.
    [[nodiscard]] std::optional<FieldRequest> draw() const;
};

}  // namespace rumple::studio
