// The outcomes of checks as a table, as JSON and as a page.
#pragma once

#include <functional>

#include "verify/check.h"

namespace rumple::verify {

std::string table_heading();
std::string table_rows(const Outcome& outcome);
std::string summary_of(std::span<const Outcome> outcomes);

std::string results_json(std::span<const Outcome> outcomes);

/// One file that needs no other. `gif_of` gives a film's bytes, or none to leave it out.
std::string results_page(std::span<const Outcome> outcomes,
                         const std::function<std::string(const Film&)>& gif_of);

}  // namespace rumple::verify
