// Numbers that write WGSL. Running a function on them prints it as a shader, so the solver's
// templates serve the GPU unchanged. They mean something only while a kernel is being recorded.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "core/arc.h"
#include "core/flow.h"
#include "core/function_ref.h"
#include "gpu/recording.h"

namespace rumple::gpu {

std::string literal(float value);
std::string literal(std::uint32_t value);
std::string literal(bool value);
std::string literal(int value);

template <class Scalar>
struct Traced {
    using Truth = Traced<bool>;
    static constexpr Kind kind = [] {
        if (std::is_same_v<Scalar, float>) return Kind::real;
        if (std::is_same_v<Scalar, bool>) return Kind::truth;
        return std::is_same_v<Scalar, int> ? Kind::count : Kind::word;
    }();
    std::uint32_t id = static_cast<std::uint32_t>(kind);

    Traced() = default;
    Traced(Scalar value) : id(Recording::current().name(literal(value), kind)) {}

    static Traced of(std::string_view pattern, std::initializer_list<std::uint32_t> operands = {}) {
        return std::bit_cast<Traced>(Recording::current().define(kind, pattern, operands));
    }

    friend Traced operator+(Traced a, Traced b) { return of("$ + $", {a.id, b.id}); }
    friend Traced operator-(Traced a, Traced b) { return of("$ - $", {a.id, b.id}); }
    friend Traced operator*(Traced a, Traced b) { return of("$ * $", {a.id, b.id}); }
    friend Traced operator/(Traced a, Traced b) { return of("$ / $", {a.id, b.id}); }
    friend Traced operator%(Traced a, Traced b) { return of("$ % $", {a.id, b.id}); }
    friend Traced operator&(Traced a, Traced b) { return of("$ & $", {a.id, b.id}); }
    friend Traced operator^(Traced a, Traced b) { return of("$ ^ $", {a.id, b.id}); }
    friend Traced operator>>(Traced a, Traced b) { return of("$ >> u32($)", {a.id, b.id}); }
    friend Traced operator<<(Traced a, Traced b) { return of("$ << u32($)", {a.id, b.id}); }
    friend Traced operator&&(Traced a, Traced b) { return of("$ & $", {a.id, b.id}); }
    friend Traced operator||(Traced a, Traced b) { return of("$ | $", {a.id, b.id}); }
    friend Traced operator-(Traced a) { return of("-$", {a.id}); }
    friend Traced operator!(Traced a) { return of("!$", {a.id}); }
    friend Truth operator<(Traced a, Traced b) { return Truth::of("($ < $)", {a.id, b.id}); }
    friend Truth operator>(Traced a, Traced b) { return b < a; }
    friend Truth operator<=(Traced a, Traced b) { return Truth::of("$ <= $", {a.id, b.id}); }
    friend Truth operator>=(Traced a, Traced b) { return b <= a; }
    friend Truth equal(Traced a, Traced b) { return Truth::of("$ == $", {a.id, b.id}); }

    friend Traced min(Traced a, Traced b) { return of("min($, $)", {a.id, b.id}); }
    friend Traced max(Traced a, Traced b) { return of("max($, $)", {a.id, b.id}); }
    friend Traced abs(Traced a) { return of("abs($)", {a.id}); }
    friend Traced sqrt(Traced a) { return of("sqrt($)", {a.id}); }
    friend Traced inverse_sqrt(Traced a) { return of("inverseSqrt($)", {a.id}); }
    friend Traced floor(Traced a) { return of("floor($)", {a.id}); }
    friend Traced ceil(Traced a) { return of("ceil($)", {a.id}); }
    friend Traced round(Traced a) { return of("round($)", {a.id}); }
    friend Traced exp(Traced a) { return of("exp($)", {a.id}); }
    friend Traced log2(Traced a) { return of("log2($)", {a.id}); }
    friend Traced pow(Traced a, Traced b) { return of("pow($, $)", {a.id, b.id}); }
    /// By its bits, as a compiler may take every number to be finite.
    friend Truth is_finite(Traced a) {
        return Truth::of("(bitcast<u32>($) & 0x7f800000u) != 0x7f800000u", {a.id});
    }
    /// WGSL's own may be 4096 units in the last place out.
    friend Traced atan2(Traced y, Traced x) {
        const Traced size = arc_size(y, x);
        return select(y < Traced(), -size, size);
    }
    friend Traced select(Truth condition, Traced yes, Traced no) {
        return of("select($, $, $)", {no.id, yes.id, condition.id});
    }
};

using Real = Traced<float>;
using Word = Traced<std::uint32_t>;
using Truth = Traced<bool>;
using Count = Traced<int>;
using Real3 = Vector3<Real>;
template <std::size_t count>
using Words = std::array<Word, count>;

/// As a Float4.
struct Real4 {
    Real3 xyz;
    Real w;

    friend Real4 operator+(const Real4& a, const Real4& b) { return {a.xyz + b.xyz, a.w + b.w}; }
};

inline Real real_of(Word word) {
    return Real::of("f32($)", {word.id});
}
inline Real real_of(Count count) {
    return Real::of("f32($)", {count.id});
}
/// Of a whole number.
inline Count count_of(Real whole) {
    return Count::of("i32($)", {whole.id});
}
/// The same, modulo 2^32.
inline Word word_of(Real whole) {
    return Word::of("bitcast<u32>(i32($))", {whole.id});
}
/// Numbers that are not negative keep their order.
inline Word bits_of(Real value) {
    return Word::of("bitcast<u32>($)", {value.id});
}
inline Real one_if(Truth condition) {
    return select(condition, Real(1.0F), Real());
}
/// Zero where it is not positive, or where single precision could not hold its inverse.
inline Real inverse_or_zero(Real value) {
    return select(value > 1e-30F, 1.0F / value, Real());
}
/// One that is fixed for the kernel, and outlasts its recording: see Recording::constants.
inline Word constant(const std::size_t& value) {
    return std::bit_cast<Word>(
        Recording::current().constant(static_cast<std::uint32_t>(value), &value));
}

/// The numbers of a struct of traced values.
template <class Value>
using Ids = std::array<std::uint32_t, sizeof(Value) / 4>;
template <class Value>
Ids<Value> ids_of(const Value& value) {
    return std::bit_cast<Ids<Value>>(value);
}

/// A value as it lies in memory, and back again, to the kind that `like` has. A truth is its first
/// byte, as on the host.
Word to_bits(std::uint32_t id);
std::uint32_t from_bits(Word bits, std::uint32_t like);

// The forms of core/flow.h. A plain value is gone at the end of the branch or loop that made it.

void when(Truth condition, FunctionRef<void()> body);
void when_else(Truth condition, FunctionRef<void()> yes, FunctionRef<void()> no);
void when_changing(Truth condition, FunctionRef<void()> body,
                   std::initializer_list<std::span<std::byte>> changed);
template <class... Changed>
    requires(sizeof...(Changed) > 0)
void when(Truth condition, FunctionRef<void()> body, Changed&... changed) {
    when_changing(condition, body, {std::as_writable_bytes(std::span(&changed, 1))...});
}
void repeat_while(FunctionRef<Truth()> condition, FunctionRef<void()> body);
void repeat(Word begin, Word end, FunctionRef<void(Word)> body, std::uint32_t stride = 1);
/// Ends this thread's work.
void stop_if(Truth condition);

void declare_variables(std::span<std::uint32_t> ids);
void copy_values(std::span<std::uint32_t> ids);
void assign_variables(std::span<const std::uint32_t> variables, std::span<const std::uint32_t> ids);

/// What a branch or a loop may change.
template <class Value>
class Var {
public:
    Var(const Value& first = {}) : ids_(ids_of(first)) { declare_variables(ids_); }
    template <class Scalar>
        requires std::is_arithmetic_v<Scalar>
    Var(Scalar first) : Var(Value(first)) {}
    Var(const Var& other) : Var(*other) {}
    ~Var() = default;

    Value operator*() const {
        Ids<Value> copies = ids_;
        copy_values(copies);
        return std::bit_cast<Value>(copies);
    }
    operator Value() const { return **this; }

    void set(const Value& value) { assign_variables(ids_, ids_of(value)); }
    template <class Owner, class Member>
    void set(Member Owner::* member, const std::type_identity_t<Member>& value) {
        assign_variables(ids_of(std::bit_cast<Value>(ids_).*member), ids_of(value));
    }
    template <std::convertible_to<Value> Other>
    Var& operator=(const Other& value) {
        set(value);
        return *this;
    }
    Var& operator=(const Var& other) {
        if (this != &other) set(*other);
        return *this;
    }
    void operator+=(const Value& value) { set(**this + value); }

private:
    Ids<Value> ids_;
};

template <class Yes, class No>
auto choose(Truth condition, const Yes& yes, const No& no) {
    Var<decltype(yes())> result;
    when_else(condition, [&] { result.set(yes()); }, [&] { result.set(no()); });
    return *result;
}

/// The one of these that has an index.
template <class Item, std::size_t size>
Item pick(const std::array<Item, size>& items, Word index) {
    Item item = items[0];
    for (std::uint32_t k = 1; k < size; ++k) item = select(equal(index, k), items[k], item);
    return item;
}

}  // namespace rumple::gpu

template <class Scalar>
struct rumple::Flow<rumple::gpu::Traced<Scalar>> {
    using Truth = gpu::Truth;
    using Count = gpu::Count;
    using Word = gpu::Word;
    template <class Value>
    using Variable = gpu::Var<Value>;
    static constexpr auto repeat_while = gpu::repeat_while;
};
