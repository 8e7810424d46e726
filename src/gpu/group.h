// What the threads of one group do together.
#pragma once

#include <algorithm>

#include "gpu/trace.h"

namespace rumple::gpu {

/// Threads that can share memory: 4^4, which every GPU allows.
inline constexpr std::uint32_t group_levels = 4, group_size = 1U << 2 * group_levels;

/// Every thread of the group must come to each of these. The second is for arrays, and not for
/// Shared.
void barrier();
void storage_barrier();

/// The first thread's, as a value that barriers may follow a branch on. Every thread must come
/// here.
Word first_threads(Word thread, Word value);

/// Quads that the threads of a group share. A kernel may have 1,024 in all.
class Shared {
public:
    explicit Shared(std::uint32_t count);
    Real4 operator[](Word index) const;
    void set(Word index, const Real4& value) const;

private:
    std::uint32_t id_;
};

/// Sums over a group's threads. Their order is fixed, whatever the threads' own.
class GroupSums {
public:
    explicit GroupSums(Word thread) : thread_(thread) {}

    /// Takes a run's number, and the index and the sum of one of the values.
    using Keep = FunctionRef<void(Word run, std::uint32_t index, const Real4& sum)>;
    /// Over each run of 4^level threads. Every thread must come here, with the same level.
    void add(std::span<const Real4> values, Word level, Keep keep) const;

private:
    static constexpr std::uint32_t at_once = 3, first_room = 17 * group_size / 16,
                                   room = first_room + first_room / 4;

    Word thread_;
    Shared shared_{at_once * room};
};

/// A struct of Reals as whole quads, and back.
template <class Value>
using QuadsOf = std::array<Real4, (sizeof(Value) + 15) / 16>;

template <class Value>
QuadsOf<Value> to_quads(const Value& value) {
    Ids<QuadsOf<Value>> ids{};
    std::ranges::copy(ids_of(value), ids.begin());
    return std::bit_cast<QuadsOf<Value>>(ids);
}

template <class Value>
Value from_quads(const QuadsOf<Value>& quads) {
    Ids<Value> ids{};
    std::copy_n(ids_of(quads).begin(), ids.size(), ids.begin());
    return std::bit_cast<Value>(ids);
}

/// Field by field.
template <class Value>
Value sum_of(const Value& a, const Value& b) {
    QuadsOf<Value> sums = to_quads(a);
    const QuadsOf<Value> others = to_quads(b);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] = sums[k] + others[k];
    return from_quads<Value>(sums);
}

/// Or else zero, in every field.
template <class Value>
Value only_if(Truth condition, const Value& value) {
    Ids<Value> ids = ids_of(value);
    for (std::uint32_t& id : ids) id = select(condition, std::bit_cast<Real>(id), Real()).id;
    return std::bit_cast<Value>(ids);
}

/// The sum of term(index), in order. A thread waits far longer for a load than it works on it, so
/// this takes several terms in each round, whose loads then wait together. They do so only if the
/// term has no branch.
template <class Term>
auto sum_over(Word begin, Word end, const Term& term, std::uint32_t at_once = 4) {
    using Value = decltype(term(begin));
    Var<Value> sum;
    const auto round = [&](Word first) {
        Value own = sum_of(*sum, term(first));
        for (std::uint32_t k = 1; k < at_once; ++k)
            own = sum_of(own, only_if(first + k < end, term(min(first + k, end - 1U))));
        sum = own;
    };
    repeat(begin, end, round, at_once);
    return *sum;
}

}  // namespace rumple::gpu
