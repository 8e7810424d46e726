// OpenUSD's binary format, for .usdc and .usd. OpenUSD makes it from the text of write_usda, so
// that one piece of code says what a shot is in USD.
#pragma once

#include "formats/shot/shot.h"
#include "formats/usd/openusd.h"

namespace rumple {

class UsdcWriter {
public:
    /// Fails now, and not when the shot is over, if OpenUSD is missing.
    explicit UsdcWriter(const std::filesystem::path& target);

    /// Leaves it to the caller to commit the file.
    void write(OutputFile& file, const Shot& shot) const;

private:
    OpenUsd usd_;
};

}  // namespace rumple
