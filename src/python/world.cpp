// A running world, its frames, and their pictures.
#include "graph/parts.h"
#include "python/stepper.h"
#include "render/renderer.h"
#include "staging/staging.h"

namespace rumple::python {
namespace {

nb::dict topology_of(const graph::Object& surface) {
    const Mesh mesh = graph::joined_mesh(surface.parts);
    const Faces& faces = *mesh.faces;
    nb::dict arrays, attributes;
    arrays["triangles"] = array_of<std::uint32_t>(faces.triangles);
    arrays["starts"] = array_of<std::uint32_t>(faces.starts);
    arrays["corners"] = array_of<std::uint32_t>(faces.corners);
    arrays["curve_starts"] = array_of<std::uint32_t>(faces.curves.starts);
    arrays["curve_points"] = array_of<std::uint32_t>(faces.curves.points);
    std::vector<Vec2> uvs;
    uvs.reserve(faces.corner_uvs.size());
    for (const std::uint32_t uv : faces.corner_uvs)
        uvs.push_back(uv == no_index ? Vec2{NAN, NAN} : faces.uvs[uv]);
    arrays["uvs"] = array_of<double>(std::move(uvs));
    for (const auto& [name, values] : mesh.attributes)
        attributes[text_of(name)] = array_of<double>(*values);
    arrays["attributes"] = attributes;
    return arrays;
}

/// Draws a world's frames. It is apart, so that a frame that is kept does not keep its world.
class Painter {
public:
    Painter(const Stepper& world, const graph::Frame& first)
        : adapter_(world.adapter()), z_up_(world.has_z_up()), first_(upright(first)) {}

    /// Gives the pixels and the warnings. The camera that a scene lacks takes in frame 0 too.
    nb::tuple draw(const graph::Frame& given, int width, int height) {
        const render::ImageSize size{width, height};
        render::Image image;
        std::vector<std::string> warnings;
        {
            const nb::gil_scoped_release unlocked;
            const std::scoped_lock held(lock_);
            render::check_image_size(size);
            const graph::Frame frame = upright(given);
            staging::ShotBounds shot;
            shot.grow(first_);
            shot.grow(frame);
            if (!renderer_)
                renderer_.emplace(size, adapter_,
                                  [this](const std::string& text) { warnings_.push_back(text); });
            image = renderer_->render(staging::stage_frame(frame, shot, size.aspect()), size);
            warnings.swap(warnings_);
        }
        nb::list texts;
        for (const std::string& warning : warnings) texts.append(text_of(warning));
        return nb::make_tuple(array_of<std::uint8_t>(std::move(image.pixels)), texts);
    }

private:
    [[nodiscard]] graph::Frame upright(const graph::Frame& frame) const {
        return z_up_ ? staging::stood_on_z(frame) : frame;
    }

    std::mutex lock_;
    std::size_t adapter_;
    bool z_up_;
    graph::Frame first_;
    std::vector<std::string> warnings_;
    std::optional<render::Renderer> renderer_;
};

void bind_frame(nb::module_& module) {
    using graph::Frame;
    nb::class_<Frame>(module, "Frame")
        .def_ro("number", &Frame::number)
        .def_ro("time", &Frame::time)
        .def("names",
             [](const Frame& frame) {
                 nb::list names;
                 for (const graph::Object& surface : frame.surfaces)
                     names.append(text_of(surface.name));
                 return names;
             })
        .def("points",
             [](const Frame& frame, std::size_t index) {
                 return array_of<double>(graph::joined_points(frame.surfaces.at(index).parts));
             })
        .def("topology", [](const Frame& frame, std::size_t index) {
            return topology_of(frame.surfaces.at(index));
        });
}

}  // namespace

void bind_world(nb::module_& module) {
    bind_frame(module);
    nb::class_<Painter>(module, "Painter")
        .def(nb::init<const Stepper&, const graph::Frame&>())
        .def("draw", &Painter::draw);
    nb::class_<Stepper> type(module, "World");
    bind_steering(type);
    type.def(nb::init<const graph::Scene&, int, graph::Device, const std::string&>())
        .def("cook", &Stepper::cook)
        .def("take_warnings", &Stepper::take_warnings)
        .def("report", &Stepper::report)
        .def("close_cache", &Stepper::close_cache);
}

}  // namespace rumple::python
