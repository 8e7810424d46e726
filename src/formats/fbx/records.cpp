#include "formats/fbx/records.h"

#include <zlib.h>

#include <algorithm>

#include "formats/text.h"

namespace rumple::fbx {
namespace {

constexpr int deepest_record = 64;

[[noreturn]] void refuse_file(std::string_view file, std::string_view place,
                              std::string_view cause) {
    fail("{}{}: {}. Check that it is an FBX file, and is complete", file, place, cause);
}

/// A record is: the byte at which it ends, the count and the size of its properties, its name, its
/// properties, and its children. A list of records ends with one that is all zeros.
class BinaryRecords {
public:
    BinaryRecords(std::string_view bytes, std::string_view file) : bytes_(bytes), file_(file) {}

    Record read() {
        constexpr std::size_t magic_size = 23;
        constexpr std::uint32_t first_wide_version = 7500;
        take(magic_size);
        is_wide_ = number<std::uint32_t>() >= first_wide_version;
        Record root;
        read_children(root, SIZE_MAX, 0);
        return root;
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        refuse_file(file_, fmt::format(": at byte {}", at_), cause);
    }

    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size() - at_) refuse("it is cut short");
        at_ += count;
        return bytes_.substr(at_ - count, count);
    }

    template <class Number>
    Number number() {
        return load<Number>(take(sizeof(Number)), 0);
    }

    std::uint64_t offset() { return is_wide_ ? number<std::uint64_t>() : number<std::uint32_t>(); }

    /// A capital is one number, and a small letter is an array of them.
    Property read_property() {
        const char code = number<char>();
        if (code == 'S' || code == 'R') return {take(number<std::uint32_t>())};
        static constexpr std::array types{&number_type<std::uint8_t>, &number_type<std::uint8_t>,
                                          &number_type<std::int16_t>, &number_type<std::int32_t>,
                                          &number_type<std::int64_t>, &number_type<float>,
                                          &number_type<double>};
        const std::size_t kind = std::string_view("BCYILFDbcyilfd").find(code);
        if (kind == std::string_view::npos) refuse("a property is of no known type");
        const NumberType* type = types[kind % types.size()];
        if (kind < types.size()) return {take(type->size), type};

        const std::size_t count = number<std::uint32_t>();
        const bool is_deflated = number<std::uint32_t>() != 0;
        const std::string_view stored = take(number<std::uint32_t>());
        constexpr std::size_t best_deflation = 1032;
        if (is_deflated ? count * type->size > best_deflation * stored.size()
                        : count * type->size != stored.size())
            refuse("an array claims more numbers than it has room for");
        return {stored, type, count, is_deflated};
    }

    void read_children(Record& parent, std::size_t parent_end, int depth) {
        if (depth > deepest_record) refuse("its records are nested too deeply");
        while (at_ < parent_end) {
            const std::uint64_t end = offset(), count = offset();
            offset();
            const std::string_view name = take(number<std::uint8_t>());
            if (end == 0) return;
            if (end > bytes_.size()) refuse("it is cut short");
            Record& record = parent.children.emplace_back(name);
            for (std::uint64_t k = 0; k < count; ++k) record.properties.push_back(read_property());
            read_children(record, end, depth + 1);
            if (at_ != end) refuse("a record does not end where it says");
        }
    }

    std::string_view bytes_, file_;
    std::size_t at_ = 0;
    bool is_wide_ = false;
};

/// A record is `Name: property, property`, and then its children in braces. A comment starts with
/// a semicolon.
class TextRecords {
public:
    TextRecords(std::string_view text, std::string_view file) : text_(text), file_(file) {}

    Record read() {
        Record root;
        std::vector<Record*> open{&root};
        while ((at_ = text_.find_first_not_of(" \t\n,", at_)) != std::string_view::npos) {
            std::vector<Record>& records = open.back()->children;
            const std::string_view word = take_word();
            if (word[0] == ';') continue;
            if (word == "}" && open.size() > 1) {
                open.pop_back();
            } else if (word[0] != '"' && word.ends_with(':')) {
                records.push_back({word.substr(0, word.size() - 1)});
            } else if (records.empty() || word == "}") {
                refuse(fmt::format("{} does not start a record", excerpt(word)));
            } else if (word == "{") {
                if (open.size() > deepest_record) refuse("its records are nested too deeply");
                open.push_back(&records.back());
            } else {
                records.back().properties.push_back(
                    {word[0] == '"' ? word.substr(1, word.size() - 2) : word});
            }
        }
        if (open.size() > 1) refuse("it is cut short");
        return root;
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        refuse_file(file_, fmt::format(":{}", 1 + std::ranges::count(text_.substr(0, at_), '\n')),
                    cause);
    }

    std::string_view take_word() {
        const std::size_t start = at_++;
        const char first = text_[start];
        if (first == '"') {
            at_ = text_.find('"', at_);
            if (at_ == std::string_view::npos) refuse("it is cut short");
            ++at_;
        } else if (first != '{' && first != '}') {
            at_ = std::min(text_.find_first_of(first == ';' ? "\n" : " \t\n,{}:;\"", at_),
                           text_.size());
            if (text_.substr(at_).starts_with(':')) ++at_;
        }
        return text_.substr(start, at_ - start);
    }

    std::string_view text_, file_;
    std::size_t at_ = 0;
};

/// Text has an array as `Name: *3 { a: 1,2,3 }`.
const std::vector<Property>& values_of(const Record& record) {
    const Record* list = record.child("a");
    return (list ? *list : record).properties;
}

}  // namespace

const Record* Record::child(std::string_view wanted) const {
    const auto found = std::ranges::find(children, wanted, &Record::name);
    return found == children.end() ? nullptr : &*found;
}

std::string_view Record::text(std::size_t index) const {
    return index < properties.size() ? properties[index].bytes : std::string_view();
}

std::size_t Record::number_count() const {
    std::size_t count = 0;
    for (const Property& property : values_of(*this)) count += property.count;
    return count;
}

std::vector<double> Record::numbers(std::string_view file) const {
    std::vector<double> all;
    for (const auto& [stored, type, count, is_deflated] : values_of(*this)) {
        if (type == nullptr) {
            all.push_back(parse_number(stored).value_or(NAN));
            continue;
        }
        std::string inflated(is_deflated ? count * type->size : 0, '\0');
        uLongf size = inflated.size();
        if (is_deflated &&
            (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size,
                        reinterpret_cast<const Bytef*>(stored.data()), stored.size()) != Z_OK ||
             size != inflated.size()))
            refuse_file(file, "", fmt::format("an array of {} is damaged", excerpt(name)));
        const std::string_view bytes = is_deflated ? inflated : stored;
        for (std::size_t k = 0; k < count; ++k)
            all.push_back(type->load(bytes, k * type->size, std::endian::little));
    }
    if (!std::ranges::all_of(all, [](double number) { return std::isfinite(number); }))
        refuse_file(file, "", fmt::format("{} holds what is not a finite number", excerpt(name)));
    return all;
}

bool is_binary(std::string_view bytes) {
    return bytes.starts_with("Kaydara FBX Binary");
}

Record read_records(std::string_view bytes, std::string_view file) {
    return is_binary(bytes) ? BinaryRecords(bytes, file).read() : TextRecords(bytes, file).read();
}

}  // namespace rumple::fbx
