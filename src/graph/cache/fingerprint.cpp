#include "graph/cache/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/paths.h"

namespace rumple::graph {
namespace {

void put_in_order(Value& value) {
    if (auto* list = std::get_if<Value::List>(&value.data))
        std::ranges::for_each(*list, put_in_order);
    auto* members = std::get_if<Value::Members>(&value.data);
    if (!members) return;
    // Of a group and a member under its dotted name, the later wins.
    if (std::ranges::any_of(*members, [](const Member& member) {
            return member.key.find('.') != std::string::npos;
        }))
        return;
    std::erase_if(*members, [](const Member& member) { return member.value.is_null(); });
    std::ranges::stable_sort(*members, {}, &Member::key);
    for (Member& member : *members) put_in_order(member.value);
}

/// In a sequence, a file's number is its time.
std::string digest_of_files(const std::filesystem::path& mesh) {
    std::string all;
    for (const std::filesystem::path& file : files_of_mesh(mesh))
        all += digest_of(read_bytes(file));
    if (is_numbered(mesh)) {
        for (const NumberedFile& file : find_numbered_files(mesh))
            all += fmt::format(" {}", file.number);
    }
    return digest_of(all);
}

std::string digest_of_node(const Scene& scene, const WiredNode& wired,
                           std::span<const std::string> earlier) {
    const SceneNode& node = scene.nodes[wired.in_scene];
    Value given = scene.controls.applied_to({node.bypass ? Value::Members() : node.parameters});
    put_in_order(given);
    const auto& declared = wired.arguments->type().parameters;
    for (auto& [key, value] : std::get<Value::Members>(given.data)) {
        const auto parameter = std::ranges::find(declared, key, &Parameter::name);
        if (parameter != declared.end() && parameter->kind == Kind::path)
            value = {digest_of_files(wired.arguments->text(key))};
    }
    std::string text =
        fmt::format("{} {} {} {}", quote(node.name), node.type, node.bypass, to_json(given));
    for (const std::size_t source : wired.sources) text += earlier[source];
    return digest_of(text);
}

}  // namespace

std::string digest_of(std::string_view bytes) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3U;
    return fmt::format("{:016x}", hash);
}

std::string fingerprint_of(const Scene& scene, const Wiring& wiring) {
    std::vector<bool> counts(wiring.nodes.size());
    for (std::size_t index = counts.size(); index-- > 0;) {
        if (wiring.nodes[index].is_simulation()) counts[index] = true;
        for (const std::size_t source : wiring.nodes[index].sources)
            counts[source] = counts[source] || counts[index];
    }
    std::vector<std::string> digests(counts.size());
    std::string all = to_json({scene.fps});
    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (counts[index]) digests[index] = digest_of_node(scene, wiring.nodes[index], digests);
        if (wiring.nodes[index].is_simulation()) all += digests[index];
    }
    return digest_of(all);
}

}  // namespace rumple::graph
