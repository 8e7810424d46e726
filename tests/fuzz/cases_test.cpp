// The fuzzer's seeds, called good.*, must be read. What it has found must be read or refused.
#include <gtest/gtest.h>

#include "core/error.h"
#include "read_anything.h"

namespace rumple::testing {
namespace {

TEST(FuzzCases, AreReadOrRefused) {
    int count = 0;
    for (const std::filesystem::path& path :
         std::filesystem::directory_iterator(RUMPLE_FUZZ_CASES)) {
        SCOPED_TRACE(path);
        const Result<void> result = attempt([&] { read_anything(path); });
        if (path.stem().string().starts_with("good")) {
            EXPECT_TRUE(result) << result.error().message;
        }
        ++count;
    }
    EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace rumple::testing
