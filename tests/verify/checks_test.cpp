// Every check of `rumple verify`, and how their outcomes are reported.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/error.h"
#include "support/environment.h"
#include "verify/reports.h"

namespace rumple::verify {

void PrintTo(
    const Check& check,
    std::ostream* out) {  // NOLINT(readability-identifier-naming,misc-use-internal-linkage)
    *out << check.name;
}

namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using Physics = ::testing::TestWithParam<Check>;
INSTANTIATE_TEST_SUITE_P(Verify, Physics, ::testing::ValuesIn(all_checks()), [](const auto& test) {
    std::string name(test.param.name);
    std::ranges::replace(name, '.', '_');
    return name;
});

TEST_P(Physics, Holds) {
    const Outcome outcome{GetParam(),
                          run_check(GetParam(), {.thorough = rumple::testing::full_size()})};
    EXPECT_TRUE(outcome.findings.passed()) << table_rows(outcome);
}

TEST(Verdicts, AMissANaNAnErrorOrNothingMeasuredAllFail) {
    const auto passes = [](void (*measure)(Findings&)) {
        return run_check({"a", "", measure}).passed();
    };
    EXPECT_TRUE(passes([](Findings& found) { found.close("x", -1.05, -1, 0.1); }));
    EXPECT_FALSE(passes([](Findings& found) { found.near("x", 1.2, 1, 0.1); }));
    EXPECT_FALSE(passes([](Findings& found) { found.near("x", 0.8, 1, 0.1); }));
    EXPECT_FALSE(passes([](Findings& found) { found.at_most("x", NAN, 1); }));
    EXPECT_FALSE(passes([](Findings& found) { found.at_least("x", 0, 1); }));
    EXPECT_FALSE(passes([](Findings&) {}));
    EXPECT_FALSE(passes([](Findings& found) {
        found.at_most("x", 0, 1);
        fail("no");
    }));
}

TEST(Reports, ShowAFailureAndKeepTextAsText) {
    Outcome outcome{{"a.b", "<i>"}};
    outcome.findings.near("<b>", NAN, 1, 0.1);
    outcome.findings.plot({.title = "empty", .log_y = true}).add("\"one\"", 1, 0);
    outcome.findings.film("film", {}, 1);
    const std::array outcomes{outcome};
    EXPECT_THAT(table_rows(outcome), HasSubstr("FAIL"));
    EXPECT_THAT(to_json(graph::parse_json(results_json(outcomes))),
                HasSubstr(R"("passed": false)"));
    EXPECT_THAT(results_page(outcomes, [](const Film&) { return "GIF\xff"; }),
                AllOf(HasSubstr("0 of 1 checks"), HasSubstr("base64,R0lG/w==\""),
                      HasSubstr("&#60;b&#62;"), Not(HasSubstr("<i>")), Not(HasSubstr("\"one\""))));
}

}  // namespace
}  // namespace rumple::verify
