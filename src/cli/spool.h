// Frames kept in temporary files, so that memory does not grow with the length of a shot.
#pragma once

#include "formats/temporary_file.h"
#include "graph/graph.h"

namespace rumple::cli {

/// All frames have the same surfaces, parts and faces, as a graph's do. Points are stored only
/// when they change, and attributes stay those of the first frame, but for the depth of water.
/// A part that tears has its corners stored with its points.
class Spool {
public:
    void write(const graph::Frame& frame);

    [[nodiscard]] int size() const { return size_; }

    // An index counts the frames that were written.
    graph::Frame read(int index);
    /// Parts are counted through all the surfaces.
    graph::Part read_part(int index, std::size_t part);

private:
    /// One part, in one frame.
    struct Entry {
        graph::Look look;
        Affine placing;
        std::uint64_t points = 0;  ///< Where they start, unless they are the first frame's.
        std::size_t point_count = 0;
    };
    struct Latest {
        std::shared_ptr<const Mesh> mesh;
        std::uint64_t points = 0;
    };

    TemporaryFile headers_, entries_, points_;
    graph::Frame first_;
    std::vector<graph::Part> first_parts_;
    std::vector<Latest> latest_;  ///< For each part: what was last written or read.
    int size_ = 0;
};

}  // namespace rumple::cli
