// Sends the viewport's pictures to one page, each when the last has been drawn. Their members are
// listed in studio/src/engine/picture.ts.
#pragma once

#include "studio/session/desk.h"
#include "studio/session/surface_stream.h"

namespace rumple::studio {

Json camera_json(const render::Camera& camera);

class PictureStream {
public:
    /// Whether the page draws without a GPU. Fine meshes then have stand-ins, until it asks.
    bool is_drawn_slowly = false;

    /// Null if the page has the picture already, or is still busy with the last.
    Json write(const Desk& desk, PacketBody& body);
    void note_drawn() { is_awaited_ = false; }
    void ask_for_detail() { wants_detail_ = true; }
    [[nodiscard]] bool is_awaited() const { return is_awaited_; }

private:
    /// All that a picture follows from.
    struct Subject {
        CookedPointer cooked;
        ViewOptions view;
        Names selected;
        ScenePointer picked_in;
        graph::Value offer;
        int opening = -1;
        bool z_up = false, is_half_sewn = false, is_recording = false;
        bool operator==(const Subject&) const = default;
    };

    Subject sent_;
    SurfaceStream full_, rough_;
    bool is_awaited_ = false, wants_detail_ = false;
};

}  // namespace rumple::studio
