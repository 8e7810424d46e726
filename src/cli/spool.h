// Frames kept in a temporary file, so that memory does not grow with the length of a shot.
#pragma once

#include <cstdio>

#include "graph/graph.h"

namespace rumple::cli {

/// All frames have the same surfaces, parts and faces, as a graph's do. Only what changes is
/// stored, and attributes are not.
class Spool {
public:
    Spool();

    void write(const graph::Frame& frame);

    /// The next frame, from the first. After this, nothing more may be written.
    const graph::Frame& read();

    [[nodiscard]] int size() const { return size_; }

private:
    template <class Item>
    void put(const Item* items, std::size_t count = 1);
    template <class Item>
    void get(Item* items, std::size_t count = 1);

    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    std::unique_ptr<std::FILE, Closer> file_;
    graph::Frame frame_;  ///< The last that was written or read.
    int size_ = 0;
    bool is_reading_ = false;
};

}  // namespace rumple::cli
