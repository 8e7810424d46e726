#include "cli/spool.h"

#include <cerrno>
#include <system_error>

#include "core/error.h"

namespace rumple::cli {
namespace {

[[noreturn]] void fail_to_spool() {
    fail(ErrorKind::system, "cannot keep the frames in a temporary file until they are drawn: {}",
         std::generic_category().message(errno));
}

}  // namespace

Spool::Spool() : file_(std::tmpfile()) {
    if (!file_) fail_to_spool();
}

template <class Item>
void Spool::put(const Item* items, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Item>);
    if (count > 0 && std::fwrite(items, sizeof(Item), count, file_.get()) != count) fail_to_spool();
}

template <class Item>
void Spool::get(Item* items, std::size_t count) {
    if (count > 0 && std::fread(items, sizeof(Item), count, file_.get()) != count) fail_to_spool();
}

void Spool::write(const graph::Frame& frame) {
    put(&frame.number);
    put(&frame.view);
    put(frame.grounds.data(), frame.grounds.size());
    for (std::size_t surface = 0; surface < frame.surfaces.size(); ++surface) {
        const auto& parts = frame.surfaces[surface].parts;
        for (std::size_t k = 0; k < parts.size(); ++k) {
            const bool moved =
                size_ == 0 || parts[k].mesh != frame_.surfaces[surface].parts[k].mesh;
            put(&parts[k].look);
            put(&parts[k].placing);
            put(&moved);
            if (!moved) continue;
            const Mesh& mesh = *parts[k].mesh;
            put(mesh.points.data(), mesh.points.size());
            if (const auto* depths = graph::water_depths(parts[k]))
                put(depths->data(), depths->size());
        }
    }
    frame_ = frame;
    ++size_;
}

const graph::Frame& Spool::read() {
    if (!is_reading_ && std::fseek(file_.get(), 0, SEEK_SET) != 0) fail_to_spool();
    is_reading_ = true;
    get(&frame_.number);
    get(&frame_.view);
    get(frame_.grounds.data(), frame_.grounds.size());
    for (graph::Object& surface : frame_.surfaces) {
        for (graph::Part& part : surface.parts) {
            bool moved = false;
            get(&part.look);
            get(&part.placing);
            get(&moved);
            if (!moved) continue;
            Mesh mesh{std::vector<Vec3>(part.mesh->points.size()), part.mesh->faces};
            get(mesh.points.data(), mesh.points.size());
            if (graph::water_depths(part)) {
                std::vector<double> depths(mesh.points.size());
                get(depths.data(), depths.size());
                mesh.attributes[graph::water_depth] =
                    std::make_shared<std::vector<double>>(std::move(depths));
            }
            part.mesh = std::make_shared<Mesh>(std::move(mesh));
        }
    }
    return frame_;
}

}  // namespace rumple::cli
