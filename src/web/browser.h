// The engine's one way out to its worker's TypeScript: studio/src/web/services.ts has what it may
// ask for.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace rumple::web {

using Json = nlohmann::json;

struct Answer {
    bool has_failed = false;
    std::string bytes;  ///< If it has, the reason.

    /// Fails with that reason.
    std::string value() &&;
};

/// A request is a list of a service's name and its arguments. The service is given `body` too.
Answer ask(const Json& request, std::string_view body = {});

/// The same for a service that takes a while. The session goes on meanwhile, so it is only for work
/// in the background.
Answer wait_for(const Json& request);

/// The bytes that the worker holds out as it calls the engine.
std::string take_bytes(std::size_t count);

}  // namespace rumple::web
