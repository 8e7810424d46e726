#include "collision/finish.h"

#include <numbers>

namespace rumple {
namespace {

/// "brick" of "brick.7", and otherwise nothing.
std::string_view family_of(std::string_view name) {
    const std::size_t dot = name.find_last_not_of("0123456789");
    const bool numbered =
        dot != std::string_view::npos && dot + 1 < name.size() && name[dot] == '.';
    return numbered ? name.substr(0, dot) : std::string_view();
}

/// How closely a label names a surface; far below zero if it does not.
int closeness(Label label, const Finish& finish) {
    constexpr std::array ranks{0, 3, 4};  // Two bodies outrank a body and a material.
    for (std::size_t k = ranks.size(); k-- > 0;) {
        if (finish.labels[k] == label) return ranks[k];
    }
    return -100;
}

const ContactPair* closest_pair(const Finish& a, const Finish& b,
                                std::span<const ContactPair> pairs) {
    const ContactPair* closest = nullptr;
    int best = 0;
    for (const ContactPair& pair : pairs) {
        const int fit = std::max(closeness(pair.first, a) + closeness(pair.second, b),
                                 closeness(pair.first, b) + closeness(pair.second, a));
        if (fit < best) continue;
        best = fit;
        closest = &pair;
    }
    return closest;
}

/// The coefficients of one grain, or the geometric means of two, scaled by the pair's friction
/// over their own. A grain whose own friction is zero gives no ratio, and is left as it is.
GrainCoefficients shared_grain(const Finish& a, const Finish& b, double friction) {
    const Finish& first = a.grain ? a : b;
    const Finish& second = b.grain ? b : a;
    const GrainCoefficients& one = first.grain->coefficients;
    const GrainCoefficients& other = second.grain->coefficients;
    const double own = pair_friction(first.friction, second.friction);
    const double scale = own > 0 ? friction / own : 1;
    GrainCoefficients shared{scale * pair_friction(one.along, other.along),
                             scale * pair_friction(one.across, other.across)};
    if (one.spin || other.spin) {
        shared.spin = scale * pair_friction(one.spin ? *one.spin : *other.spin,
                                            other.spin ? *other.spin : *one.spin);
    }
    return shared;
}

}  // namespace

/// FNV-1a.
Label label_of(std::string_view name) {
    if (name.empty()) return 0;
    Label hash = 0xcbf29ce484222325;
    for (const char letter : name)
        hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001b3;
    return hash;
}

Finish::Finish(std::string_view name, std::string_view material_name, double plain_friction,
               double bounce, const std::optional<Grain>& its_grain, const Pose& start)
    : friction(plain_friction),
      restitution(bounce),
      labels{label_of(material_name), label_of(family_of(name)), label_of(name)} {
    if (!its_grain) return;
    grain = std::make_shared<SurfaceGrain>(SurfaceGrain{
        GrainField(*its_grain, start), {its_grain->along, its_grain->across, its_grain->spin}});
}

ContactPair::ContactPair(const ContactPairDef& def)
    : first(label_of(def.first)),
      second(label_of(def.second)),
      friction(def.friction),
      restitution(def.restitution),
      along(def.along),
      across(def.across),
      spin(def.spin) {}

PairLaw pair_law(const Finish& a, const Finish& b, std::span<const ContactPair> pairs,
                 std::optional<double> painted) {
    PairLaw law{painted.value_or(pair_friction(a.friction, b.friction)),
                max(a.restitution, b.restitution)};
    const ContactPair* pair = closest_pair(a, b, pairs);
    if (pair != nullptr) {
        law.friction = pair->friction.value_or(law.friction);
        law.restitution = pair->restitution.value_or(law.restitution);
    }
    if (!a.grain && !b.grain) return law;

    GrainCoefficients& grain = law.grain.emplace(shared_grain(a, b, law.friction));
    if (pair != nullptr) {
        grain.along = pair->along.value_or(grain.along);
        grain.across = pair->across.value_or(grain.across);
        if (pair->spin) grain.spin = pair->spin;
    }
    return law;
}

std::array<Vec3, 2> plain_axes(const Vec3& normal) {
    const Vec3 size{abs(normal.x), abs(normal.y), abs(normal.z)};
    Vec3 helper{1, 0, 0};
    if (size.x > size.y && size.x > size.z) helper = {0, 1, 0};
    if (size.y >= size.x && size.y > size.z) helper = {0, 0, 1};
    const Vec3 across = normalized(cross(normal, helper));
    return {cross(across, normal), across};
}

FrictionCone<double> matchstick_cone(const PairLaw& law, const std::optional<Vec3>& a,
                                     const std::optional<Vec3>& b, const Vec3& normal,
                                     double patch_radius) {
    if (!law.grain) {
        const auto [along, across] = plain_axes(normal);
        return {along, across, Vec3{1, 1, patch_radius} * law.friction};
    }
    const Vec3 first = a.value_or(b.value_or(Vec3{}));
    const Vec3 second = b.value_or(first);

    // 1 where the two line up, and 0 where they cross squarely or one is zero. The arc cosine of
    // their product would lose half the digits of a small angle.
    const double alignment =
        std::atan2(abs(dot(first, second)), length(cross(first, second))) * 2 / std::numbers::pi;
    const auto blend = [&](double lined_up) {
        return std::lerp(law.friction, lined_up, alignment);
    };
    FrictionCone<double> cone;
    Vec3& mu = cone.coefficients;
    mu.x = blend(law.grain->along);
    mu.y = blend(law.grain->across);
    // A spinning patch slides in every direction at once.
    mu.z = law.grain->spin ? blend(*law.grain->spin)
                           : patch_radius * sqrt((square(mu.x) + square(mu.y)) / 2);

    const Vec3 mean = normalized(unsigned_sum(first, second));
    const Vec3 in_plane = mean - normal * dot(mean, normal);
    cone.along = length_squared(in_plane) > 1e-4 ? normalized(in_plane) : plain_axes(normal)[0];
    cone.across = cross(normal, cone.along);
    return cone;
}

}  // namespace rumple
