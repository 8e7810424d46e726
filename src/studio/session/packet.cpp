#include "studio/session/packet.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.h"
#include "core/vector.h"

namespace rumple::studio {

static_assert(std::endian::native == std::endian::little, "the page reads numbers in place");

Packet unpack(std::string_view bytes) {
    std::uint32_t size = 0;
    if (bytes.size() < sizeof size) fail("a packet from the page is cut short");
    std::memcpy(&size, bytes.data(), sizeof size);
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size()) fail("a packet from the page is cut short");
    if (size > largest_head)
        fail("a command has {} bytes, and the limit is {}", size, largest_head);
    return {graph::parse_json(bytes.substr(0, size)), bytes.substr(size)};
}

std::string pack(std::string head, std::string_view body) {
    head.append((4 - head.size() % 4) % 4, ' ');
    const auto size = static_cast<std::uint32_t>(head.size());
    head.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    head += body;
    return head;
}

Json PacketBody::add_vectors(std::span<const Vec3> vectors) {
    std::vector<Vec3f> single(vectors.size());
    std::ranges::transform(vectors, single.begin(),
                           [](const Vec3& vector) { return vector_cast<float>(vector); });
    return add(single);
}

}  // namespace rumple::studio
