// One thing that the page asks for: {"do": NAME, "id": NUMBER, ...}.
#pragma once

#include <algorithm>

#include "graph/names.h"
#include "studio/editing/lens.h"
#include "studio/editing/nodes.h"
#include "studio/session/packet.h"

namespace rumple::studio {

/// Each reader fails, naming the member, if that is missing or of another kind.
class Command {
public:
    Json answer;  ///< For the page. Most commands leave it null.

    explicit Command(const graph::Value& members, std::string_view body = {})
        : members_(members), body_(body) {}

    [[nodiscard]] bool has(std::string_view key) const;
    /// False if it is missing.
    [[nodiscard]] bool flag(std::string_view key) const;
    [[nodiscard]] const std::string& text(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key) const;
    /// From 0 to `most`.
    [[nodiscard]] int count(std::string_view key, int most = 1'000'000'000) const;
    [[nodiscard]] Vec3 vector(std::string_view key) const;
    [[nodiscard]] Place pair(std::string_view key) const;
    [[nodiscard]] Names names(std::string_view key) const;
    [[nodiscard]] Command part(std::string_view key) const;
    /// None if it is missing.
    [[nodiscard]] std::vector<Command> parts(std::string_view key) const;

    /// Where `words` are in the order of the enumeration.
    template <class Enumeration>
    [[nodiscard]] Enumeration choice(std::string_view key,
                                     std::span<const std::string_view> words) const {
        const auto found = std::ranges::find(words, text(key));
        if (found == words.end()) graph::fail_unknown(key, text(key), words);
        return static_cast<Enumeration>(found - words.begin());
    }

    /// From "camera", which is in the view's axes.
    [[nodiscard]] render::Camera camera() const;
    /// From that, the "size" of the viewport and a "pixel" in it.
    [[nodiscard]] Pointer pointer() const;

    [[nodiscard]] std::string_view body() const { return body_; }

private:
    template <class Type>
    const Type& member(std::string_view key, const char* kind) const;

    const graph::Value& members_;
    std::string_view body_;
};

}  // namespace rumple::studio
