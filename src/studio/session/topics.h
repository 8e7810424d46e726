// All that the page is told, apart from pictures. Their members are listed in
// studio/src/engine/topics.ts.
#pragma once

#include "studio/session/desk.h"
#include "studio/session/json.h"

namespace rumple::studio {

/// When a topic is looked at again. It is sent only if it has changed.
enum class Pace : std::uint8_t {
    once,
    with_scene,
    at_leisure,  ///< After a command, and otherwise a few times a second at most.
    always,
};

struct Topic {
    const char* name;
    Pace pace;
    Json (*describe)(const Desk&);
};

std::span<const Topic> topics();

/// The rows of the selected node, or else those of the scene.
Json describe_details(const Desk& desk);

}  // namespace rumple::studio
