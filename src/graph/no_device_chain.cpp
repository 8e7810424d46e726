// For a build without a GPU back end.
#include "graph/device_chain.h"

namespace rumple::graph {

std::optional<Stream> displace_on_device(Cook& /*cook*/, const Displacement& /*displacement*/) {
    return {};
}

std::optional<Stream> map_on_device(Cook& /*cook*/, const Mapping& /*mapping*/) {
    return {};
}

std::optional<Stream> copy_on_device(Cook& /*cook*/, const Stream& /*originals*/,
                                     const Stream& /*targets*/,
                                     std::span<const Mapping> /*mappings*/) {
    return {};
}

}  // namespace rumple::graph
