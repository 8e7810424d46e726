// The point caches .pc2 and .mdd: nothing but the points of every frame, in single precision.
#pragma once

#include "core/vector.h"
#include "formats/output_file.h"

namespace rumple {

/// By its extension.
bool is_point_cache(const std::filesystem::path& path);

class PointCache {
public:
    /// The path's extension chooses the format.
    PointCache(const std::filesystem::path& path, std::size_t point_count, int last_frame,
               double fps);

    /// The next frame's.
    void add(std::span<const Vec3> points);
    void commit() { file_.commit(); }

private:
    template <class Number>
    void append(std::string& bytes, Number value) const;

    OutputFile file_;
    bool is_mdd_;
};

}  // namespace rumple
