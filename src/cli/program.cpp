#include "cli/program.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/blender_addon.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "formats/text.h"
#include "graph/cache/shot_cache.h"
#include "graph/names.h"
#include "graph/place.h"
#include "graph/reference.h"
#include "graph/scene_files.h"
#include "graph/schema.h"
#include "graph/simulation/devices.h"

namespace rumple::cli {
namespace {

enum ExitStatus : std::uint8_t {
    done = 0,
    other_failure = 1,
    bad_input = 2,
    simulation_failed = 3,
};

struct Request {
    RunOptions run;
    DemoOptions demo;
    PageOptions page;
    std::vector<std::string> checks;
    ExitStatus status = done;
    std::optional<std::string> name;  ///< Of a mesh, a node type or an example.
    bool json = false, markdown = false, schema = false, progress = false;
};

/// CLI11 would read "010" as octal.
CLI::Validator whole_number(int low, int high) {
    const auto check = [=](std::string& text) {
        const auto number = parse_integer(text);
        if (!number || *number < low || *number > high) {
            return fmt::format("expected a whole number from {} to {}, not {}", low, high,
                               graph::quote(text));
        }
        text = std::to_string(*number);
        return std::string();
    };
    return {check, ""};
}

void declare_device(CLI::App& command, graph::Device& device) {
    const auto choose = [&device](const std::string& word) {
        graph::within([&] { return std::string("--device"); },
                      [&] {
                          device = graph::parse_device(word);
                          graph::check_device(device);
                      });
    };
    command
        .add_option_function<std::string>(
            "--device", choose,
            "Where to simulate: auto, cpu, gpu, or gpu:N, which also draws the pictures")
        ->type_name("DEVICE");
}

void show_devices(std::ostream& out) {
    const World probe = World::create().value();
    out << fmt::format("{}: {} threads\n", device_name(probe), thread_count(probe));
    for (std::size_t index = 0; const Adapter& adapter : graph::adapters())
        out << fmt::format("gpu:{} ({}): {}{}, buffers up to {} MB\n", index++, adapter.name,
                           adapter.is_software ? "software " : "", adapter.api,
                           adapter.largest_buffer / 1'000'000);
}

void declare_cooking(CLI::App& command, RunOptions& options) {
    command.add_option("--frames", options.frames, "Simulate N frames, giving frames 0 to N")
        ->transform(whole_number(0, graph::max_frames))
        ->type_name("N")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    command
        .add_option("--set", options.assignments,
                    "Override a parameter with JSON or a bare word. May be repeated")
        ->allow_extra_args(false)
        ->type_name("NODE.PARAM=VALUE");
    command
        .add_option("--cache", options.cache,
                    "Keep frames and restart points here, and go on from them")
        ->type_name("DIR");
    declare_device(command, options.device);
    command
        .add_option("--threads", options.threads,
                    "By default, one for each core. The results do not depend on it")
        ->transform(whole_number(1, 1024))
        ->type_name("N")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void declare_run(CLI::App& command, RunOptions& options) {
    command
        .add_option(
            "-o,--output", options.outputs,
            "Write .obj, .ply or .png (the last frame, or every frame if the name has a run of #), "
            "or the whole shot as .glb, .usd, .usda, .usdc, .pc2, .mdd, .gif or .mp4. May be "
            "repeated")
        ->allow_extra_args(false)
        ->type_name("FILE");
    command.add_option("--report", options.report, "Write each frame's measurements as JSON")
        ->type_name("FILE");
    command.add_option("--only", options.only, "Write and draw only this body. May be repeated")
        ->allow_extra_args(false)
        ->type_name("NODE");
    command.add_flag("--source-space", options.source_space,
                     "Write geometry in the units and axes of the file that it came from");
    declare_cooking(command, options);
    command.add_option("--size", options.size, "The size of pictures, in pixels")->type_name("WxH");
    command.add_flag("-q,--quiet", options.quiet, "Show no progress bar");
    command.add_flag("--debug", options.debug,
                     "Print the counts of self-contacts at every 20th frame");
}

void declare_page(CLI::App& command, PageOptions& options) {
    command
        .add_option("--port", options.port, "Serve the studio's page here, and not on a free port")
        ->transform(whole_number(0, 65535))
        ->type_name("N");
    command.add_flag("--no-browser", options.no_browser, "Only print the page's address");
}

void declare_demo(CLI::App& command, DemoOptions& options) {
    command
        .add_option("NAME", options.words,
                    "ms hang (the default), ms drop, pbd hang, pbd hang-wind, pbd drop, pbd "
                    "drop-floor or pbd drop-floor-dual; or the same joined by a hyphen")
        ->type_name("");
    const auto add = [&](const char* name, std::vector<std::string>& values, const char* form,
                         const char* help) {
        return command.add_option(name, values, help)->allow_extra_args(false)->type_name(form);
    };
    add("--iters", options.iterations, "N", "1 to 80, for the pbd demos but hang-wind");
    add("--radius", options.radius, "R", "Of the sphere in pbd drop: 0.1 to 1.5 m");
    add("--dt", options.time_step, "T", "The step of pbd drop-floor: 0.001 to 0.01 s");
    add("--wind-speed", options.wind_speed, "U", "For pbd hang-wind: 0 to 15 m/s");
    add("--wind-dir", options.wind_direction, "X Y Z", "For pbd hang-wind")->type_size(3);
    add("--self-thickness", options.thickness, "H", "Of the cloth in the pbd demos, m");
    command.add_flag("--headless", options.headless,
                     "Serve no page. So does any option that writes a file");
    declare_page(command, options.page);
}

void show_nodes(const Request& request, std::ostream& out) {
    auto types = graph::node_types();
    if (request.name) types = {&graph::find_node_type(*request.name), 1};
    if (request.markdown) {
        out << graph::node_reference_page();
    } else if (request.schema) {
        out << graph::scene_schema();
    } else if (request.json) {
        out << graph::node_types_json(types) << '\n';
    } else {
        out << (request.name ? describe_node_type(types[0]) : graph::list_node_types());
    }
}

void show_examples(const Request& request, std::ostream& out) {
    if (request.name) {
        out << graph::find_example(*request.name).text;
        return;
    }
    for (const auto& [name, text] : graph::examples()) {
        out << fmt::format("{:<21}{}\n", name,
                           graph::parse_scene(text, std::string(name)).description);
    }
}

/// For a program that shows a bar of its own.
Console printing_progress(Console console) {
    console.on_progress = [&out = console.out](std::string_view task, int done, int total) {
        out << fmt::format("{} {}/{}\n", task, done, total) << std::flush;
    };
    return console;
}

void declare_commands(CLI::App& app, Request& request, const Console& console) {
    auto& run =
        *app.add_subcommand("run", "Simulate a scene, and write frames, pictures or a report");
    run.add_option("SCENE", request.run.scene,
                   "A scene file, a SimuNet graph, a jello .w world, a PROX .cfg file, or the name "
                   "of an example")
        ->required()
        ->type_name("");
    declare_run(run, request.run);
    run.add_flag("--progress", request.progress,
                 "Print a line such as \"Simulating 12/120\" on standard output after each frame");
    run.callback(
        [&] { run_scene(request.run, request.progress ? printing_progress(console) : console); });

    auto& studio = *app.add_subcommand("studio", "Build a scene from nodes, and watch it simulate");
    studio.add_option("SCENE", request.run.scene, "Whatever `run` takes, a mesh, or a cache")
        ->type_name("");
    declare_cooking(studio, request.run);
    declare_page(studio, request.page);
    studio.callback([&] {
        RunOptions& options = request.run;
        const std::string folder = options.scene.empty() ? options.cache : options.scene;
        if (const auto scene = graph::latest_cached_scene(folder))
            std::tie(options.scene, options.cache) = std::pair(scene->string(), folder);
        open_studio({options, request.page}, console);
    });

    auto& demo = *app.add_subcommand("demo", "Run one of the seven classic cloth demos");
    declare_demo(demo, request.demo);
    declare_run(demo, request.run);
    demo.callback([&] { run_demo(request.demo, request.run, console); });

    auto& verify =
        *app.add_subcommand("verify", "Check the physics against theory, and print a table");
    verify.add_option("CHECK", request.checks, "Only the checks whose names start with this")
        ->type_name("");
    verify
        .add_option("-o,--output", request.name,
                    "Write index.html, with plots and animations, and results.json")
        ->type_name("DIR");
    declare_device(verify, request.run.device);
    verify.callback([&] {
        if (!verify_physics(request.name, request.checks, request.run.device, console))
            request.status = other_failure;
    });

    auto& convert =
        *app.add_subcommand("convert", "Write another program's scene as one of Rumple's");
    convert
        .add_option("FILE", request.run.scene,
                    "A SimuNet graph, a jello .w world or a PROX .cfg file")
        ->required()
        ->type_name("");
    convert.add_option("-o,--output", request.name, "The scene file to write")
        ->required()
        ->type_name("SCENE.json");
    convert.callback([&] { convert_scene(request.run.scene, request.name.value_or(""), console); });

    auto& addon = *app.add_subcommand("blender-addon", "Write the add-on that bakes in Blender");
    addon.add_option("-o,--output", request.name, "The archive for Blender to install")
        ->required()
        ->type_name("FILE.zip");
    addon.callback([&] { write_blender_addon(request.name.value_or(""), console); });

    auto& inspect =
        *app.add_subcommand("inspect", "Show a mesh's size, pieces, seams, faults and clips");
    inspect
        .add_option("MESH", request.name, "An OBJ, PLY, STL, glTF, GLB, TetGen, Gmsh or VTK file")
        ->required()
        ->type_name("");
    inspect.add_flag("--json", request.json, "As JSON");
    inspect.callback([&] { inspect_mesh(request.name.value_or(""), request.json, console); });

    auto& nodes = *app.add_subcommand("nodes", "List the types of node, or one type's parameters");
    auto* type = nodes.add_option("TYPE", request.name, "A type of node")->type_name("");
    auto* json = nodes.add_flag("--json", request.json, "As JSON, with every parameter");
    nodes.add_flag("--markdown", request.markdown, "As the manual's reference page")
        ->excludes(type, json);
    nodes
        .add_flag("--schema", request.schema,
                  "As the JSON Schema of a scene file, for text editors")
        ->excludes(type, json);
    nodes.callback([&] { show_nodes(request, console.out); });

    app.add_subcommand("devices",
                       "List the CPU and the GPUs. The first GPU is the one that is used")
        ->callback([&] { show_devices(console.out); });

    auto& examples =
        *app.add_subcommand("examples", "List the bundled examples, or print one's scene file");
    examples.add_option("NAME", request.name, "An example")->type_name("");
    examples.callback([&] { show_examples(request, console.out); });
}

int dispatch(std::vector<std::string> arguments, const Console& console) {
    CLI::App app(
        "Rumple simulates cloth, soft bodies, rigid bodies and water from a graph of nodes.",
        "rumple");
    app.set_version_flag("--version", "rumple " RUMPLE_VERSION);
    Request request;
    declare_commands(app, request, console);
    app.require_subcommand(1);
    app.footer("To begin: rumple run drape -o drape.gif");
    if (arguments.empty()) {
        console.messages << app.help();
        return bad_input;
    }
    std::vector<std::string_view> commands;
    for (const CLI::App* command : app.get_subcommands({}))
        commands.emplace_back(command->get_name());
    const bool is_command = std::ranges::count(commands, arguments[0]) > 0;
    if (!is_command && !arguments[0].starts_with('-'))
        graph::fail_unknown("command", arguments[0], commands);
    const std::string help = is_command ? "rumple " + arguments[0] + " --help" : "rumple --help";
    try {
        std::ranges::reverse(arguments);  // CLI11 takes them from the back.
        app.parse(arguments);
    } catch (const CLI::Success& success) {
        app.exit(success, console.out, console.messages);
    } catch (const CLI::ParseError& error) {
        fail("{}; see `{}`", error.what(), help);
    }
    if (!console.out.flush()) fail(ErrorKind::system, "cannot write to standard output");
    return request.status;
}

}  // namespace

void open_studio(const StudioRequest& request, const Console& console) {
    const char* const instead = request.demo ? "add --headless, or -o demo.gif to watch it"
                                             : "`rumple run SCENE -o shot.gif` needs none";
    if (!console.open_studio)
        fail(ErrorKind::system, "this Rumple was built without its studio; {}", instead);
    console.open_studio(request);
}

int run_program(std::vector<std::string> arguments, const Console& console) {
    const auto refuse = [&](int status, std::string_view message) {
        console.messages << "error: " << message << '\n';
        return status;
    };
    try {
        return dispatch(std::move(arguments), console);
    } catch (const Interrupted& interruption) {
        console.messages << Interrupted::message;
        return interruption.exit_status();
    } catch (const Failure& failure) {
        if (failure.kind() == ErrorKind::input) return refuse(bad_input, failure.what());
        return refuse(failure.kind() == ErrorKind::simulation ? simulation_failed : other_failure,
                      failure.what());
    } catch (const std::bad_alloc&) {
        return refuse(other_failure, "out of memory; use fewer points, or a smaller picture");
    } catch (const std::exception& error) {
        return refuse(other_failure, error.what());
    }
}

}  // namespace rumple::cli
