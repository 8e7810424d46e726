#include "core/seal.h"

#include <fmt/format.h>

#include <functional>

#include "core/error.h"

namespace rumple {
namespace {

constexpr std::string_view seal_mark = "rumple state\n";
constexpr std::size_t digest_size = 16;

std::string digest_of(std::string_view bytes) {
    return fmt::format("{:0{}x}", std::hash<std::string_view>()(bytes), digest_size);
}

}  // namespace

std::string sealed(std::string_view owner, std::string contents) {
    contents.insert(0, std::string(seal_mark) + digest_of(owner));
    return contents += digest_of(contents);
}

std::string_view unsealed(std::string_view owner, std::string_view bytes) {
    if (!bytes.starts_with(seal_mark)) fail("restore: these bytes are not a state that save made");
    const std::string_view checked = bytes.substr(0, bytes.size() - digest_size);
    if (bytes.size() < seal_mark.size() + 2 * digest_size || !bytes.ends_with(digest_of(checked)))
        fail("restore: the state is damaged or cut short");
    if (checked.substr(seal_mark.size(), digest_size) != digest_of(owner))
        fail(
            "restore: the state is from another world, whose bodies or settings were different, or "
            "from another build of Rumple");
    return checked.substr(seal_mark.size() + digest_size);
}

}  // namespace rumple
