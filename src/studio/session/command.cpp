#include "studio/session/command.h"

#include "core/error.h"
#include "studio/editing/values.h"

namespace rumple::studio {

template <class Type>
const Type& Command::member(std::string_view key, const char* kind) const {
    const graph::Value* value = member_of(members_, key);
    if (!value || !value->as<Type>()) fail("a command needs {} as its \"{}\"", kind, key);
    return *value->as<Type>();
}

bool Command::has(std::string_view key) const {
    return member_of(members_, key) != nullptr;
}

bool Command::flag(std::string_view key) const {
    return has(key) && member<bool>(key, "true or false");
}

const std::string& Command::text(std::string_view key) const {
    return member<std::string>(key, "text");
}

double Command::number(std::string_view key) const {
    return member<double>(key, "a number");
}

int Command::count(std::string_view key, int most) const {
    const graph::Parameter whole{.kind = graph::Kind::integer, .range = {0, 1.0 * most}};
    return static_cast<int>(graph::read_vector(whole, {number(key)}).x);
}

Vec3 Command::vector(std::string_view key) const {
    return graph::read_vector({.size = 3, .range = {-1e12, 1e12}},
                              {member<graph::Value::List>(key, "[x, y, z]")});
}

Place Command::pair(std::string_view key) const {
    const Vec3 read = graph::read_vector({.size = 2}, {member<graph::Value::List>(key, "[x, y]")});
    return {read.x, read.y};
}

Names Command::names(std::string_view key) const {
    Names names;
    for (const graph::Value& name : member<graph::Value::List>(key, "a list")) {
        if (!name.as<std::string>()) fail("a command needs names as its \"{}\"", key);
        names.insert(*name.as<std::string>());
    }
    return names;
}

Command Command::part(std::string_view key) const {
    static_cast<void>(member<graph::Value::Members>(key, "an object"));
    return Command(*member_of(members_, key));
}

std::vector<Command> Command::parts(std::string_view key) const {
    if (!has(key)) return {};
    const auto& list = member<graph::Value::List>(key, "a list");
    return std::vector<Command>(list.begin(), list.end());
}

render::Camera Command::camera() const {
    const Command given = part("camera");
    const render::Camera camera{given.vector("eye"), given.vector("target"), given.vector("up"),
                                given.number("fov")};
    render::check_camera(camera);
    return camera;
}

Pointer Command::pointer() const {
    const auto [width, height] = pair("size");
    const auto [x, y] = pair("pixel");
    return {Lens(camera(), {width, height}), {x, y}};
}

}  // namespace rumple::studio
