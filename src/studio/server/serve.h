// The studio with the native engine: a session, a server, and the loop between them.
#pragma once

#include "studio/session/desk.h"

namespace rumple::studio {

struct ServeOptions {
    int port = 0;  ///< 0 takes a free one.
    bool opens_browser = true;
};

/// Has the host print the page's address, calls `set_up`, and serves until the page quits or `stop`
/// is set. Unsaved work is then in its recovery file.
void serve(Host host, const ServeOptions& options, FunctionRef<void(Desk&)> set_up,
           const std::atomic<bool>& stop);

}  // namespace rumple::studio
