#include "core/archive.h"

#include "core/error.h"

namespace rumple {

void Archive::copy(void* bytes, std::size_t size) {
    if (size == 0) return;
    if (!rest_) {
        saved_.append(static_cast<const char*>(bytes), size);
        return;
    }
    if (size > rest_->size()) fail("it ends too soon");
    rest_->remove_prefix(rest_->copy(static_cast<char*>(bytes), size));
}

std::size_t Archive::count(std::uint64_t size, std::size_t least_bytes_each) {
    transfer(size);
    if (rest_ && size > rest_->size() / least_bytes_each) fail("it ends too soon");
    return size;
}

void Archive::transfer(bool& flag) {
    flag = pass<std::uint8_t>(flag ? 1 : 0) != 0;
}

void Archive::transfer(std::vector<bool>& flags) {
    flags.resize(count(flags.size(), 1));
    for (auto&& flag : flags) flag = pass<bool>(flag);
}

void Archive::transfer(std::string& text) {
    text.resize(count(text.size(), 1));
    copy(text.data(), text.size());
}

}  // namespace rumple
