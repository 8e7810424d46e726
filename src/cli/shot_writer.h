// The studio's exports, which are runs. The programs that hold a studio hand it this.
#pragma once

#include <sstream>

#include "cli/commands.h"
#include "formats/paths.h"
#include "studio/session/desk.h"

namespace rumple::cli {

/// With the cache, the size, the device and the threads of `given`.
inline studio::ShotWriter shot_writer(const RunOptions& given) {
    return [given](studio::ExportOrder order, const std::atomic<bool>& stop,
                   const studio::OnProgress& on_progress) {
        RunOptions options{.scene = order.scene_file.string(),
                           .only = std::move(order.only),
                           .cache = given.cache,
                           .size = given.size,
                           .device = given.device,
                           .threads = given.threads};
        if (extension_of(order.target) == ".json")
            options.report = order.target.string();
        else
            options.outputs = {order.target.string()};
        guard_outputs(order.whole, options);
        std::ostringstream said;
        run_scene(std::move(order.working), options, {said, said, false, &stop, on_progress});
        return said.str();
    };
}

}  // namespace rumple::cli
