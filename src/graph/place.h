// Puts the place in the scene in front of an error from code that knows nothing of scenes.
#pragma once

#include "core/error.h"

namespace rumple::graph {

/// A Failure whose message already starts with its place.
class PlacedFailure : public Failure {
public:
    using Failure::Failure;
};

/// Runs `body`. If it fails, the innermost `place()` is put in front of the message, unless that
/// starts with a place in `source` already.
template <class Place, class Body>
decltype(auto) within(const Place& place, const Body& body, std::string_view source = {}) {
    try {
        return body();
    } catch (const PlacedFailure&) {
        throw;
    } catch (const Failure& failure) {
        if (!source.empty() &&
            std::string_view(failure.what()).starts_with(std::string(source) + ":"))
            throw PlacedFailure({failure.kind(), failure.what()});
        throw PlacedFailure({failure.kind(), place() + ": " + failure.what()});
    }
}

}  // namespace rumple::graph
