// Every command of the page, by its name. Their members are listed in
// studio/src/engine/commands.ts.
#pragma once

#include "studio/session/command.h"
#include "studio/session/desk.h"

namespace rumple::studio {

/// A failure becomes a message.
using Commands = std::map<std::string_view, void (*)(Desk&, Command&)>;

Commands node_commands();
Commands value_commands();
Commands time_commands();
Commands view_commands();
Commands file_commands();
/// They fail unless the engine is in a browser.
Commands browser_commands();

// What the page calls the members of each enumeration, in their order.
using Word = std::string_view;
inline constexpr auto ending_words = std::to_array<Word>({"loop", "stop", "go_on"});
inline constexpr auto style_words =
    std::to_array<Word>({"lit", "wireframe", "position", "normal", "strain"});
inline constexpr auto form_words =
    std::to_array<Word>({"initial", "one", "each", "no_keys", "formula", "attribute", "key"});
inline constexpr auto picked_words = std::to_array<Word>({"points", "seams", "dabs"});

template <class Enumeration>
Word word_for(Enumeration value, std::span<const Word> words) {
    return words[static_cast<std::size_t>(value)];
}

/// The switches of a view, by name.
std::map<std::string_view, bool*> switches_of(ViewOptions& view);

}  // namespace rumple::studio
