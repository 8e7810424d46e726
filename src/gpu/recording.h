// The text of a kernel, while it is being written.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rumple::gpu {

/// Of a value. Each but the last is also the number of its zero.
enum class Kind : std::uint8_t { real, word, truth, count, other };

/// A load or a store, for the count of a kernel's traffic.
struct Access {
    const void* array = nullptr;
    std::size_t field = 0;
    bool is_store = false;
    double bytes = 0;  ///< For each thread.
    double most = 0;   ///< Bytes: of that field in all the array.
};

/// The kernel that this thread is recording.
class Recording {
public:
    Recording();
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    static Recording& current();

    struct Line {
        std::string pattern;  ///< Each $ is the next operand.
        std::vector<std::uint32_t> operands;
        std::optional<std::uint32_t> defined;  ///< The value that the pattern gives.
        std::string_view keyword;              ///< That declares it.
        bool starts_block = false;             ///< See routine.h.
        std::optional<Access> access;
    };
    std::vector<Line> lines;

    /// Values are numbered.
    std::uint32_t name(std::string text, Kind kind = Kind::other);
    [[nodiscard]] Kind kind_of(std::uint32_t id) const { return names_[id].second; }
    void say(std::string_view pattern, std::initializer_list<std::uint32_t> operands = {});
    std::uint32_t define(Kind kind, std::string_view pattern,
                         std::initializer_list<std::uint32_t> operands,
                         std::string_view keyword = "let");
    /// Of the last line. One in a loop is taken to reach all of its array.
    void note(Access access);
    /// Moves the lines from `first` on back to `place`.
    void move_back(std::size_t first, std::size_t place);

    struct Binding {
        void* buffer = nullptr;
        bool is_uniform = false;
    };
    /// They follow the kernel's arguments and its constants.
    std::vector<Binding> bindings;
    static constexpr std::uint32_t first_binding = 2;
    /// The name of a buffer, which holds this type.
    std::uint32_t bind(const Binding& binding, std::string_view type);

    /// Words that the kernel keeps, but that are not in its text. So the driver's cache of compiled
    /// kernels serves scenes of every size.
    std::vector<std::uint32_t> constants;
    static constexpr std::size_t most_constants = 256;
    /// An owner has only one.
    std::uint32_t constant(std::uint32_t value, const void* owner);

    std::string declarations;
    int loop_depth = 0;
    std::uint32_t block_count = 0;  ///< See routine.h.

    /// Drops the values that nothing uses.
    void prune();
    [[nodiscard]] std::string body() const;
    /// One for each field that is loaded, and for each that is stored.
    [[nodiscard]] std::vector<Access> traffic() const;

private:
    std::map<const void*, std::uint32_t> owned_constants_;
    std::vector<std::pair<std::string, Kind>> names_{
        {"0.0f", Kind::real}, {"0u", Kind::word}, {"false", Kind::truth}, {"0i", Kind::count}};
};

}  // namespace rumple::gpu
