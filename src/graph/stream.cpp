#include "graph/stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.h"
#include "graph/shared_points.h"

namespace rumple::graph {

void check_point_count(double count) {
    if (count > static_cast<double>(max_points)) {
        fail("this would make {:.0f} points, and the limit is {}; ask for fewer", count,
             max_points);
    }
}

void check_part_count(double count) {
    if (count > static_cast<double>(max_parts))
        fail("this would join more than {} meshes; use fewer", max_parts);
}

const std::vector<double>* water_depths(const Part& part) {
    const auto found = part.mesh->attributes.find(water_depth);
    return part.look.substance == Substance::water && found != part.mesh->attributes.end()
               ? found->second.get()
               : nullptr;
}

bool Object::is_ground() const {
    return parts.size() == 1 && parts[0].exact && parts[0].exact->shape.kind == Shape::Kind::ground;
}

/// Holds either objects or other ropes.
struct Stream::Rope {
    std::vector<Object> objects;
    std::vector<std::shared_ptr<Rope>> strands;
    std::optional<Resident> resident;  ///< If so, `objects` is empty until it is fetched.
    std::size_t points = 0, parts = 0;
    bool has_residents = false;

    /// Frees a long chain link by link, where the default would recurse through all of it.
    ~Rope() {
        while (!strands.empty()) {
            const std::shared_ptr<Rope> last = std::move(strands.back());
            strands.pop_back();
            if (last.use_count() > 1) continue;
            for (auto& strand : last->strands) strands.push_back(std::move(strand));
            last->strands.clear();
        }
    }

    void check_size() const {
        check_shared_point_count(static_cast<double>(points));
        check_part_count(static_cast<double>(parts));
    }
};

Stream::Stream(std::vector<Object> objects) : rope_(std::make_shared<Rope>()) {
    for (const Object& object : objects) {
        rope_->parts += std::max<std::size_t>(object.parts.size(), 1);
        for (const Part& part : object.parts) rope_->points += part.mesh->points.size();
    }
    rope_->objects = std::move(objects);
    rope_->check_size();
}

Stream::Stream(Resident resident) : Stream(std::move(resident.outline)) {
    rope_->resident = {std::exchange(rope_->objects, {}), std::move(resident.cloud),
                       std::move(resident.fetch)};
    rope_->has_residents = true;
}

Stream::Stream(std::span<const Stream> joined) {
    if (joined.size() == 1) {
        rope_ = joined[0].rope_;
        return;
    }
    rope_ = std::make_shared<Rope>();
    for (const Stream& stream : joined) {
        if (!stream.rope_ || stream.rope_->parts == 0) continue;
        rope_->strands.push_back(stream.rope_);
        rope_->points += stream.rope_->points;
        rope_->parts += stream.rope_->parts;
        rope_->has_residents |= stream.rope_->has_residents;
    }
    rope_->check_size();
}

std::vector<Object> Stream::objects() const {
    std::vector<Object> objects;
    std::vector<Rope*> waiting;
    if (rope_) waiting.push_back(rope_.get());
    while (!waiting.empty()) {
        Rope& rope = *waiting.back();
        waiting.pop_back();
        if (rope.resident && rope.objects.empty())
            rope.objects = rope.resident->fetch(*rope.resident);
        objects.insert(objects.end(), rope.objects.begin(), rope.objects.end());
        for (std::size_t k = rope.strands.size(); k-- > 0;)
            waiting.push_back(rope.strands[k].get());
    }
    return objects;
}

std::vector<Object> Stream::outline() const {
    return resident() ? resident()->outline : objects();
}

Stream Stream::with_outline(std::vector<Object> outline) const {
    if (!resident()) return Stream(std::move(outline));
    return Stream(Resident{std::move(outline), resident()->cloud, resident()->fetch});
}

const Stream::Resident* Stream::resident() const {
    return rope_ && rope_->resident ? &*rope_->resident : nullptr;
}

bool Stream::has_residents() const {
    return rope_ && rope_->has_residents;
}

std::size_t Stream::point_count() const {
    return rope_ ? rope_->points : 0;
}

Stream stream_of(Object object) {
    std::vector<Object> objects;
    objects.push_back(std::move(object));
    return Stream(std::move(objects));
}

Stream stream_of(Mesh mesh) {
    return stream_of(instance_of(std::move(mesh)));
}

Stream stream_of(Instance instance, std::optional<PlacedShape> exact) {
    return stream_of(Object{.parts = {{std::move(instance), exact}}});
}

void gather_surfaces(std::vector<Object>& objects, const std::string& name) {
    std::vector<Object> gathered{{.name = name}};
    for (Object& object : objects) {
        if (object.has_surface()) {
            std::ranges::move(object.parts, std::back_inserter(gathered[0].parts));
        } else {
            gathered.push_back(std::move(object));
        }
    }
    if (gathered[0].parts.empty()) {
        fail("its input has no geometry; give it a mesh, such as a grid, a sphere or a file");
    }
    objects = std::move(gathered);
}

void number_repeats(std::span<std::string*> names) {
    std::map<std::string, std::vector<std::string*>> holders;
    for (std::string* name : names) holders[*name].push_back(name);
    for (const auto& [name, repeats] : holders) {
        if (repeats.size() == 1) continue;
        int number = 0;
        for (std::string* repeat : repeats) {
            do {
                *repeat = fmt::format("{}.{}", name, number++);
            } while (holders.contains(*repeat));
        }
    }
}

}  // namespace rumple::graph
