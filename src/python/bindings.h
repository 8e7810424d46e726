// The native half of the Python package. python/rumple/_core.pyi declares what it holds.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include "core/function_ref.h"

namespace rumple::python {

namespace nb = nanobind;

void bind_scene(nb::module_& module);
void bind_world(nb::module_& module);

/// Runs `work` on a thread of its own, with the GIL let go. If one of Python's signal handlers
/// raises meanwhile, as that of Ctrl-C does, this calls `stop`, waits for the work, and raises
/// that. Work that ends within `grace` seconds of the signal is not stopped.
void run_interruptibly(FunctionRef<void()> work, FunctionRef<void()> stop, double grace = 0);

/// A message may quote a file's bytes, which need not be UTF-8.
nb::str text_of(std::string_view bytes);

}  // namespace rumple::python
