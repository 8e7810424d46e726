#include "rigid/broad_phase.h"

#include <algorithm>
#include <numeric>

#include "collision/locality.h"
#include "core/archive.h"

namespace rumple {
namespace {

constexpr int searches_between_sorts = 32;
constexpr std::size_t chunks_in_task = 16;

}  // namespace

void BroadPhase::reset(std::size_t count, const Vec3& origin) {
    corners_.origin = origin;
    corners_.anchor.resize(2 * count);
    motion_.resize(2 * count);
    fresh_.resize(2 * count);
    searches_ = 0;
}

void BroadPhase::insert(std::size_t item, std::size_t count) {
    const auto open = [&](auto& records) {
        records.insert(records.begin() + static_cast<std::ptrdiff_t>(2 * item), 2 * count, {});
    };
    open(corners_.anchor);
    open(motion_);
    open(fresh_);
    searches_ = 0;
}

void BroadPhase::erase(std::size_t item) {
    const auto close = [&](auto& records) {
        const auto first = records.begin() + static_cast<std::ptrdiff_t>(2 * item);
        records.erase(first, first + 2);
    };
    close(corners_.anchor);
    close(motion_);
    close(fresh_);
    searches_ = 0;
}

void BroadPhase::set(std::size_t item, const Bounds& box, const Vec3& travel, double reach) {
    // Rounding must not shrink a box, however far it is from the origin.
    const Vec3 low = box.low - corners_.origin;
    const Vec3 high = box.high - corners_.origin;
    const auto slack = [](const Vec3& v) { return Vec3{abs(v.x), abs(v.y), abs(v.z)} * 3e-7; };
    corners_.anchor[2 * item] = to_float4(vector_cast<float>(low - slack(low)));
    corners_.anchor[2 * item + 1] = to_float4(vector_cast<float>(high + slack(high)));
    motion_[2 * item] = motion_[2 * item + 1] =
        to_float4(vector_cast<float>(travel), static_cast<float>(reach));
    fresh_[2 * item] = 1;
}

void BroadPhase::sort() {
    std::vector<Vec3> places;
    std::vector<Primitive> boxes;
    for (std::uint32_t low = 0; low < motion_.size(); low += 2) {
        places.push_back(
            vector_cast<double>((corners_.anchor[low] + corners_.anchor[low + 1]).xyz()));
        boxes.push_back({low, low + 1, low + 1});
    }
    std::vector<std::uint32_t> order(boxes.size());
    std::iota(order.begin(), order.end(), 0U);
    LocalitySorter(places).sort(order);
    tree_ = Bvh(2, boxes, order);
}

Lists BroadPhase::find_pairs(std::size_t seekers, const Workers& workers) {
    if (searches_++ % searches_between_sorts == 0) {
        sort();
        refit(tree_, {corners_, motion_, {}}, workers);
    }
    refit(tree_, {corners_, motion_, fresh_}, workers);
    std::ranges::fill(fresh_, 0);

    chunks_.clear();
    find_chunk_pairs(tree_, tree_, chunks_);
    const std::size_t tasks = blocks_for(chunks_.size(), chunks_in_task);
    if (found_.size() < tasks) found_.resize(tasks);
    workers.for_each_uneven(tasks, [&](std::size_t task) {
        found_[task].clear();
        const std::size_t end = std::min(chunks_.size(), (task + 1) * chunks_in_task);
        for (std::size_t k = task * chunks_in_task; k < end; ++k)
            find_primitive_pairs(tree_, tree_, chunks_[k], found_[task]);
    });
    return {seekers, [&](const auto& add) {
                for (const std::vector<IndexPair>& pairs : std::span(found_).first(tasks)) {
                    for (const auto& [a, b] : pairs) {
                        if (std::min(a, b) < seekers) add(std::min(a, b), std::max(a, b));
                    }
                }
            }};
}

void BroadPhase::transfer(Archive& archive) {
    archive(corners_.origin, corners_.anchor, motion_, fresh_, tree_.arity, tree_.leaves,
            tree_.levels, searches_);
}

}  // namespace rumple
