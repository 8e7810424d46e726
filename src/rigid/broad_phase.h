// Which boxes may meet in a pass. It uses the cloth's tree: a box is an edge between two corners.
#pragma once

#include "collision/bvh.h"
#include "core/lists.h"

namespace rumple {

class BroadPhase {
public:
    /// `origin` is somewhere near the boxes.
    void reset(std::size_t count, const Vec3& origin);

    /// The other boxes stay as they are. New ones must be set before the next search.
    void insert(std::size_t item, std::size_t count);
    void erase(std::size_t item);

    /// A box that is never set again stays where it is, and meets only those that are.
    void set(std::size_t item, const Bounds& box, const Vec3& travel, double reach);

    /// For each of the first `seekers` items, the later ones that it may meet, in no order.
    Lists find_pairs(std::size_t seekers, const Workers& workers);

    void transfer(Archive& archive);

private:
    void sort();

    Particles corners_;
    std::vector<Float4> motion_;
    std::vector<std::uint8_t> fresh_;
    Bvh tree_;
    int searches_ = 0;
    std::vector<IndexPair> chunks_;
    std::vector<std::vector<IndexPair>> found_;
};

}  // namespace rumple
