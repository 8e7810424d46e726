// What the page and the engine send each other, over a socket or to a worker alike: the length of
// the head as four bytes, the head as JSON, and a body of arrays. See docs/architecture.md.
#pragma once

#include <span>

#include "studio/session/json.h"

namespace rumple::studio {

/// Of one from the page, which may hold a picture or dropped files.
inline constexpr std::size_t largest_packet = 256'000'000, largest_head = 16'000'000;

struct Packet {
    graph::Value head;
    std::string_view body;
};

/// The body refers to `bytes`.
Packet unpack(std::string_view bytes);

/// The head is padded, so that arrays of four-byte numbers can be read in place.
std::string pack(std::string head, std::string_view body = {});

class PacketBody {
public:
    /// Items are made of four-byte numbers. Returns where they are: [first, count], in numbers.
    template <class Item>
    Json add(const std::vector<Item>& items) {
        static_assert(sizeof(Item) % 4 == 0);
        const std::array place{bytes_.size() / 4, items.size() * sizeof(Item) / 4};
        bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
        return place;
    }
    /// In single precision.
    Json add_vectors(std::span<const Vec3> vectors);

    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::string bytes_;
};

}  // namespace rumple::studio
