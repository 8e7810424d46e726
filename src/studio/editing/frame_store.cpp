#include "studio/editing/frame_store.h"

namespace rumple::studio {

void FrameStore::count(const Cooked& cooked, int sign) {
    const Marks& marks = cooked.marks;
    std::size_t own = sizeof(Cooked) + sizeof(Vec3) * marks.pins.capacity() +
                      sizeof(Marks::Arrow) * (marks.contacts.capacity() + marks.grains.capacity());
    const auto share = [&](const void* array, std::size_t size) {
        const int users = users_[array] += sign;
        if (users == 0) users_.erase(array);
        if (users == (sign > 0 ? 1 : 0)) own += size;
    };
    for (const graph::Object& surface : cooked.frame.surfaces) {
        own += sizeof(graph::Object) + sizeof(graph::Part) * surface.parts.size();
        for (const graph::Part& part : surface.parts) {
            const Mesh& mesh = *part.mesh;
            const std::size_t each = sizeof(Vec3) + (mesh.on_device.cloud ? 4 * sizeof(float) : 0);
            share(&mesh, sizeof(Mesh) + each * mesh.points.size());
            share(mesh.faces.get(), 2 * sizeof(Triangle) * mesh.faces->triangles.size() +
                                        8 * mesh.faces->corners.size() +
                                        4 * mesh.faces->curves.points.size());
            for (const auto& [name, values] : mesh.attributes)
                share(values.get(), sizeof(double) * values->size());
        }
    }
    bytes_ = sign > 0 ? bytes_ + own : bytes_ - own;
}

void FrameStore::drop(Frames::iterator frame) {
    count(*frame->second, -1);
    frames_.erase(frame);
}

void FrameStore::add(CookedPointer cooked, int wanted) {
    const int number = cooked->frame.number;
    if (has(number)) drop(frames_.find(number));
    count(*cooked, 1);
    while (bytes_ > budget_ && frames_.upper_bound(0) != frames_.end()) {
        const auto first = frames_.upper_bound(0), last = std::prev(frames_.end());
        drop(wanted - first->first > last->first - wanted ? first : last);
    }
    frames_[number] = std::move(cooked);
}

void FrameStore::drop_after(int frame) {
    while (!frames_.empty() && frames_.rbegin()->first > frame) drop(std::prev(frames_.end()));
}

CookedPointer FrameStore::at_or_before(int frame) const {
    const auto after = frames_.upper_bound(frame);
    return after == frames_.begin() ? nullptr : std::prev(after)->second;
}

std::vector<std::array<int, 2>> FrameStore::runs() const {
    std::vector<std::array<int, 2>> runs;
    for (const auto& [number, cooked] : frames_) {
        if (runs.empty() || runs.back()[1] + 1 < number) runs.push_back({number, number});
        runs.back()[1] = number;
    }
    return runs;
}

}  // namespace rumple::studio
