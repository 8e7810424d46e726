#include "formats/shot/usdc_writer.h"

#include "formats/input_file.h"

namespace rumple {

UsdcWriter::UsdcWriter(const std::filesystem::path& target) : usd_(target.string()) {
    usd_.start({"greet"})->ask();
}

void UsdcWriter::write(OutputFile& file, const Shot& shot) const {
    OutputFile text(usd_.folder() / "shot.usda");
    write_usda(text, shot);
    text.commit();
    const std::filesystem::path binary = usd_.folder() / "shot.usdc";
    usd_.start({"convert", text.target().string(), binary.string()})->ask();

    constexpr std::uint64_t block_size = 1U << 24U;
    const std::uint64_t size = file_size(binary);
    for (std::uint64_t start = 0; start < size; start += block_size) {
        shot.keep_alive();
        file.write(read_byte_range(binary, start, std::min(block_size, size - start)));
    }
}

}  // namespace rumple
