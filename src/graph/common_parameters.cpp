#include "graph/common_parameters.h"

namespace rumple::graph {

Parameter length_parameter(std::string_view name, int size, std::string_view initial,
                           std::string_view help) {
    return {.name = name,
            .size = size,
            .one_for_all = size > 1,
            .unit = "m",
            .range = {0, 1e6, true},
            .initial = initial,
            .keyed = true,
            .help = help};
}

Parameter position_parameter(std::string_view name, std::string_view initial,
                             std::string_view help) {
    return {.name = name, .size = 3, .unit = "m", .initial = initial, .keyed = true, .help = help};
}

Parameter flag_parameter(std::string_view name, bool initial, std::string_view help) {
    return {.name = name, .kind = Kind::flag, .initial = initial ? "true" : "false", .help = help};
}

Parameter center_parameter() {
    return position_parameter("center", "[0, 0, 0]", "Where its middle is.");
}

Parameter radius_parameter() {
    return length_parameter("radius", 1, "0.5", "Its radius.");
}

Parameter segments_parameter() {
    return {.name = "segments",
            .kind = Kind::integer,
            .range = {3, 2048},
            .initial = "48",
            .help = "Points round the axis. As a collider it is exact, whatever this is."};
}

Parameter friction_parameter(bool painted) {
    return {
        .name = "friction",
        .range = {0, 1000},
        .initial = "0.5",
        .keyed = true,
        .painted = painted,
        .help = "Coulomb's coefficient. That of a pair is the geometric mean of its two values."};
}

Parameter weld_parameter() {
    return flag_parameter("weld", true,
                          "Treats points at the same place as one, though never across a merge's "
                          "inputs. The output keeps them all.");
}

}  // namespace rumple::graph
