#include <rumple/core.h>

#include <future>

#include "python/bindings.h"

namespace rumple::python {

void run_interruptibly(FunctionRef<void()> work, FunctionRef<void()> stop, double grace) {
    std::future<void> job = std::async(std::launch::async, work);
    const auto ends_within = [&](double seconds) {
        const nb::gil_scoped_release unlocked;
        return job.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
    };
    while (!ends_within(0.02)) {
        if (PyErr_CheckSignals() == 0) continue;
        if (!ends_within(grace)) stop();
        while (!ends_within(1)) continue;
        throw nb::python_error();
    }
    job.get();
}

nb::str text_of(std::string_view bytes) {
    return nb::str(nb::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace"));
}

namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Failure& failure) {
        constexpr std::array names{"InputError", "SimulationError", "Error"};
        const nb::object type = nb::module_::import_("rumple.errors")
                                    .attr(names[static_cast<std::size_t>(failure.kind())]);
        PyErr_SetObject(type.ptr(), text_of(failure.what()).ptr());
    }
}

}  // namespace
}  // namespace rumple::python

// NOLINTNEXTLINE(performance-unnecessary-value-param,readability-identifier-naming)
NB_MODULE(_core, module) {
    nanobind::set_leak_warnings(false);  // A notebook or a worker may end while it holds a world.
    nanobind::register_exception_translator(rumple::python::translate);
    module.attr("version") = RUMPLE_VERSION;
    rumple::python::bind_scene(module);
    rumple::python::bind_world(module);
}
