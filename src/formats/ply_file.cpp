#include "formats/ply_file.h"

#include "formats/input_file.h"

namespace rumple {
namespace {

constexpr std::string_view header_end = "end_header";

/// Where the data starts if the file is binary, and otherwise its size.
std::size_t text_size(std::string_view bytes, std::string_view file) {
    std::size_t end = bytes.find(header_end);
    while (end != std::string_view::npos && end > 0 && bytes[end - 1] != '\n' &&
           bytes[end - 1] != '\r') {
        end = bytes.find(header_end, end + 1);
    }
    if (end == std::string_view::npos || end == 0) return bytes.size();
    const std::string header = decode_text(std::string(bytes.substr(0, end)), file);
    TextReader lines({}, header);
    while (lines.next_line()) {
        if (lower_case(lines.word()) != "format") continue;
        if (!lower_case(lines.word()).starts_with("binary")) break;
        // The last line ends as the one before it does.
        return std::min(bytes.find(bytes[end - 1], end), bytes.size() - 1) + 1;
    }
    return bytes.size();
}

std::optional<NumberType> find_type(std::string_view name) {
    if (name == "char" || name == "int8") return number_type<std::int8_t>;
    if (name == "uchar" || name == "uint8") return number_type<std::uint8_t>;
    if (name == "short" || name == "int16") return number_type<std::int16_t>;
    if (name == "ushort" || name == "uint16") return number_type<std::uint16_t>;
    if (name == "int" || name == "int32") return number_type<std::int32_t>;
    if (name == "uint" || name == "uint32") return number_type<std::uint32_t>;
    if (name == "float" || name == "float32") return number_type<float>;
    if (name == "double" || name == "float64") return number_type<double>;
    return {};
}

/// Whether a line of the header that starts with these words is only a remark. Some programs leave
/// out the word "comment". To pass over data, or a misspelt declaration, would shift what follows.
bool is_remark(std::string_view first, std::string_view second, std::string_view third) {
    if (first == "comment" || first == "obj_info") return true;
    const bool is_data = parse_number(first) && (second.empty() || parse_number(second));
    const bool is_element = (second == "vertex" || second == "face") && parse_integer(third);
    const bool is_property = first == "property" || find_type(second) || second == "list";
    const bool is_format = second == "ascii" || second.starts_with("binary_");
    return !is_data && !is_element && !is_property && !is_format;
}

}  // namespace

PlyFile::PlyFile(const std::filesystem::path& path)
    : name_(path.string()),
      bytes_(read_bytes(path)),
      text_({}, {}),
      offset_(text_size(bytes_, name_)) {
    decoded_ = decode_text(bytes_.substr(0, offset_), name_);
    text_ = TextReader(name_, decoded_);
    read_header();
    check_counts();
}

NumberType PlyFile::read_type(std::string_view word) const {
    if (const std::optional<NumberType> type = find_type(lower_case(word))) return *type;
    text_.refuse("{} is not a PLY type, such as uchar, int, float or double", excerpt(word));
}

void PlyFile::read_format() {
    const std::string format = lower_case(text_.word());
    if (format == "binary_little_endian") {
        order_ = std::endian::little;
    } else if (format == "binary_big_endian") {
        order_ = std::endian::big;
    } else if (format != "ascii") {
        text_.refuse("the format is {}, not ascii, binary_little_endian or binary_big_endian",
                     excerpt(format));
    }
}

void PlyFile::read_header() {
    if (!text_.next_line() || lower_case(text_.word()) != "ply") {
        fail("{}:1: a PLY file starts with \"ply\". Check that this is one", name_);
    }
    while (text_.next_line()) {
        const std::string keyword = lower_case(text_.word());
        if (keyword == header_end) return;
        if (keyword == "format") {
            read_format();
        } else if (keyword == "element") {
            std::string name = lower_case(text_.word());
            const std::int64_t count = parse_integer(text_.word()).value_or(-1);
            if (count < 0) text_.refuse("an element needs a name and a count: element vertex 8");
            elements_.push_back({std::move(name), static_cast<std::size_t>(count)});
        } else if (keyword == "property" && !elements_.empty()) {
            PlyProperty& property = elements_.back().properties.emplace_back();
            std::string_view type = text_.word();
            if (lower_case(type) == "list") {
                property.length_type = read_type(text_.word());
                type = text_.word();
            }
            property.type = read_type(type);
            property.name = text_.rest_of_line();
            if (property.name.empty()) text_.refuse("a property needs a name: property float x");
        } else if (const std::string second = lower_case(text_.word());
                   !is_remark(keyword, second, text_.word())) {
            text_.refuse(
                "{} does not belong here. A header has format, comment, element and "
                "property lines, and then end_header",
                excerpt(keyword));
        }
    }
    text_.refuse("the file ends before end_header. Export it again");
}

void PlyFile::check_counts() const {
    std::size_t room = order_ ? bytes_.size() - offset_ : decoded_.size();
    for (const PlyElement& element : elements_) {
        std::size_t least_size = element.properties.empty() ? 1 : 0;
        for (const PlyProperty& property : element.properties) {
            least_size += order_ ? property.length_type.value_or(property.type).size : 2;
        }
        if (element.count > room / least_size) {
            text_.refuse(
                "the header claims {} of the element {}, but the file has room for {} at "
                "most. It is cut short: export it again",
                element.count, excerpt(element.name), room / least_size);
        }
        room -= element.count * least_size;
    }
}

double PlyFile::read_value(const NumberType& type) {
    if (order_) {
        if (type.size > bytes_.size() - offset_) refuse("the file is cut short. Export it again");
        offset_ += type.size;
        return type.load(bytes_, offset_ - type.size, *order_);
    }
    const std::string_view word = text_.word();
    const std::optional<double> value = parse_number(word);
    if (!value) text_.refuse_number(word);
    return *value;
}

const std::vector<std::vector<double>>& PlyFile::read_record(const PlyElement& element) {
    record_offset_ = offset_;
    if (!order_ && !text_.next_line()) {
        refuse(fmt::format(
            "the file ends before the last of its {} of the element {}. Export it again",
            element.count, excerpt(element.name)));
    }
    record_.resize(element.properties.size());
    for (std::size_t k = 0; k < record_.size(); ++k) {
        const PlyProperty& property = element.properties[k];
        const double length = property.length_type ? read_value(*property.length_type) : 1;
        if (!(length >= 0) || length != std::floor(length)) {
            refuse(fmt::format("a list cannot have {} values. Check the header's counts", length));
        }
        record_[k].clear();
        while (static_cast<double>(record_[k].size()) < length) {
            record_[k].push_back(read_value(property.type));
        }
    }
    if (!order_ && !text_.line_is_done()) {
        refuse(
            fmt::format("there are more values than the header gives the element {}. Check its "
                        "counts and properties",
                        excerpt(element.name)));
    }
    return record_;
}

void PlyFile::expect_end() {
    record_offset_ = offset_;
    const std::string_view padding("\r\n \0", 4);
    if (order_ ? bytes_.find_first_not_of(padding, offset_) != std::string::npos
               : text_.next_line()) {
        refuse("there is more data than the header announces. Correct its counts");
    }
}

void PlyFile::refuse(std::string_view cause) const {
    if (order_) fail("{}: byte {}: {}", name_, record_offset_, cause);
    text_.refuse("{}", cause);
}

}  // namespace rumple
