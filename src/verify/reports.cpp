#include "verify/reports.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>

#include "verify/plot.h"

namespace rumple::verify {
namespace {

using graph::Value;
using Row = std::array<std::string, 5>;

constexpr std::string_view style = R"(
:root{color-scheme:light dark;--faint:#8884;--good:#1a8754;--bad:#d63232}
body{font:15px/1.5 system-ui,sans-serif;max-width:960px;margin:2em auto;padding:0 1em}
h2{margin:2em 0 0;padding-top:.8em;border-top:1px solid var(--faint);font-size:1.2em}
nav{display:grid;grid-template-columns:repeat(auto-fill,minmax(200px,1fr))}
a{color:inherit;text-decoration:none}a:hover{text-decoration:underline}
.pass{color:var(--good)}.FAIL{color:var(--bad);font-weight:bold}
.figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(400px,100%),1fr));gap:1.2em}
figure{margin:0}figcaption{font-weight:600}svg,img{width:100%;display:block}img{border-radius:6px}
svg text{font-size:12px;fill:currentColor;text-anchor:middle}svg .side{text-anchor:end}
.rule{stroke:var(--faint)}polyline{fill:none;stroke-width:1.8;stroke-linejoin:round}
polyline.theory{stroke-dasharray:5 4;stroke-width:1.2}
.legend{font-size:13px;padding-left:3em}.legend span{white-space:nowrap;margin-right:.6em}
.legend i{display:inline-block;width:16px;margin:0 4px 3px 0;border-top:3px solid}
.legend .theory{border-top:2px dashed}
details{margin:.8em 0;overflow-x:auto}summary{cursor:pointer}
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
td,th{padding:2px 8px;text-align:right;border-bottom:1px solid var(--faint)}
td:first-child,th:first-child{text-align:left}
)";

const char* verdict(bool passed) {
    return passed ? "pass" : "FAIL";
}

Row row_of(const Measurement& one) {
    const auto relation = static_cast<std::size_t>(one.relation);
    return {
        one.name, fmt::format("{}{:.4g}", std::array{"", "<= ", ">= "}[relation], one.expected),
        fmt::format("{:.4g}", one.measured + 0.0),
        one.relation == Measurement::Relation::within ? fmt::format("{:.2g}", one.tolerance) : "-",
        verdict(one.passed())};
}

std::string line_of(const Row& row) {
    return fmt::format("{:<64} {:>10} {:>10} {:>9}  {}\n", row[0], row[1], row[2], row[3], row[4]);
}

std::string base64(std::string_view bytes) {
    std::string text(simdutf::base64_length_from_binary(bytes.size()), '=');
    simdutf::binary_to_base64(bytes.data(), bytes.size(), text.data());
    return text;
}

Value plot_value(const Plot& plot) {
    Value::Members all;
    for (const auto& [name, points] : plot.series) {
        Value::List list;
        for (const Vec2& point : points) list.push_back({Value::List{{point.x}, {point.y}}});
        all.push_back({name, {std::move(list)}});
    }
    return {Value::Members{{"title", {plot.title}},
                           {"x", {plot.x_label}},
                           {"y", {plot.y_label}},
                           {"series", {std::move(all)}}}};
}

std::string section_of(const Outcome& outcome,
                       const std::function<std::string(const Film&)>& gif_of) {
    const auto& [check, found] = outcome;
    std::string html = fmt::format(
        R"(<h2 id="{0}">{0} <span class="{1}">{1}</span></h2><p>{2}</p><div class="figures">)",
        escaped(check.name), verdict(found.passed()), escaped(check.about));
    for (const Plot& plot : found.plots) html += plot_figure(plot);
    for (const Film& film : found.films) {
        const std::string gif = gif_of(film);
        if (!gif.empty())
            html += fmt::format(
                R"(<figure><figcaption>{0}</figcaption><img alt="{0}" src="data:image/gif;base64,{1}"></figure>)",
                escaped(film.caption), base64(gif));
    }
    const std::size_t count = found.measurements.size();
    html += fmt::format(
        "</div><details{}><summary>{} "
        "measurement{}</"
        "summary><table><tr><th>Name<th>Expected<th>Measured<th>Tolerance<th>Verdict",
        count <= 12 || !found.passed() ? " open" : "", count, count == 1 ? "" : "s");
    for (const Measurement& one : found.measurements) {
        const Row row = row_of(one);
        html += fmt::format(R"(<tr><td>{0}<td>{1}<td>{2}<td>{3}<td class="{4}">{4})",
                            escaped(row[0]), escaped(row[1]), row[2], row[3], row[4]);
    }
    html += "</table></details>\n";
    return found.error.empty() ? html
                               : html + R"(<p class="FAIL">)" + escaped(found.error) + "</p>\n";
}

}  // namespace

std::string table_heading() {
    return line_of({"name", "expected", "measured", "tolerance", "verdict"});
}

std::string table_rows(const Outcome& outcome) {
    std::string text = fmt::format("{}\n", outcome.check.name);
    for (const Measurement& one : outcome.findings.measurements) {
        Row row = row_of(one);
        row[0].insert(0, "  ");
        text += line_of(row);
    }
    if (!outcome.findings.error.empty())
        text += line_of({"  " + outcome.findings.error, "-", "-", "-", verdict(false)});
    return text;
}

std::string summary_of(std::span<const Outcome> outcomes) {
    std::size_t passed = 0, measurements = 0;
    for (const Outcome& outcome : outcomes) {
        passed += outcome.findings.passed() ? 1 : 0;
        measurements += outcome.findings.measurements.size();
    }
    return fmt::format("{} of {} checks pass, on {} measurements", passed, outcomes.size(),
                       measurements);
}

std::string results_json(std::span<const Outcome> outcomes) {
    Value::List rows;
    Value::Members plots;
    bool passed = true;
    for (const auto& [check, found] : outcomes) {
        const std::string name(check.name);
        for (const Measurement& one : found.measurements) {
            const std::string relation =
                std::array{"within", "at_most", "at_least"}[static_cast<std::size_t>(one.relation)];
            rows.push_back({Value::Members{{"check", {name}},
                                           {"name", {one.name}},
                                           {"relation", {relation}},
                                           {"expected", {one.expected}},
                                           {"measured", {one.measured}},
                                           {"tolerance", {one.tolerance}},
                                           {"passed", {one.passed()}}}});
        }
        if (!found.error.empty())
            rows.push_back(
                {Value::Members{{"check", {name}}, {"error", {found.error}}, {"passed", {false}}}});
        Value::List drawn;
        std::ranges::transform(found.plots, std::back_inserter(drawn), plot_value);
        plots.push_back({name, {std::move(drawn)}});
        passed &= found.passed();
    }
    return graph::to_json({Value::Members{{"rumple", {1.0}},
                                          {"passed", {passed}},
                                          {"results", {std::move(rows)}},
                                          {"plots", {std::move(plots)}}}}) +
           "\n";
}

std::string results_page(std::span<const Outcome> outcomes,
                         const std::function<std::string(const Film&)>& gif_of) {
    std::string html = fmt::format(
        R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>Rumple: physics checks</title><style>{}</style><h1>Rumple: physics checks</h1><p>{}.</p><nav>)",
        style, summary_of(outcomes));
    for (const auto& [check, found] : outcomes)
        html +=
            fmt::format(R"(<a href="#{0}"><span class="{1}">{2}</span> {0}</a>)",
                        escaped(check.name), verdict(found.passed()), found.passed() ? "✓" : "✗");
    html += "</nav>\n";
    for (const Outcome& outcome : outcomes) html += section_of(outcome, gif_of);
    return html + "</html>\n";
}

}  // namespace rumple::verify
