// wgpu-native has no way to report an error of a submission, a poll or a device's release, which is
// what a lost device gives. It panics, and a panic at its C boundary aborts the process
// (gfx-rs/wgpu-native issue 588). Here a panic ends only the call.
#pragma once

#include <optional>
#include <string>

#include "core/function_ref.h"

namespace rumple::gpu {

/// Runs `call` and waits for it. If wgpu-native panics in it, this returns the panic's message, and
/// nothing is printed. `call` must not throw, and must own nothing that has a destructor.
/// Only on Linux: elsewhere a panic still aborts.
[[nodiscard]] std::optional<std::string> catch_panic(FunctionRef<void()> call);

}  // namespace rumple::gpu
