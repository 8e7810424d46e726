#include "verify/plot.h"

#include <fmt/format.h>

namespace rumple::verify {
namespace {

// Pixels.
constexpr double width = 460, height = 280, left = 62, right = width - 14, top = 10,
                 bottom = height - 44;
constexpr std::array colors{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7",
                            "#56b4e9", "#8c6d31", "#7a5fd0", "#7f8c8d"};

class Axis {
public:
    Axis(const Plot& plot, double Vec2::* part, bool logarithmic, double from, double to)
        : logarithmic_(logarithmic), from_(from), to_(to) {
        for (const Series& series : plot.series) {
            for (const Vec2& point : series.points) {
                low_ = min(low_, scaled(point.*part));
                high_ = max(high_, scaled(point.*part));
            }
        }
        if (low_ > high_) low_ = high_ = 0;
        const double margin = high_ > low_ ? 0.04 * (high_ - low_) : 1;
        low_ -= margin;
        high_ += margin;
    }

    [[nodiscard]] double pixel(double value) const {
        return from_ + (to_ - from_) * (scaled(value) - low_) / (high_ - low_);
    }

    /// Round values, no more than seven.
    [[nodiscard]] std::vector<double> ticks() const {
        std::vector<double> values;
        if (logarithmic_ && high_ - low_ > 0.7 && high_ - low_ < 2.3) {
            for (auto power = static_cast<int>(std::floor(low_)); power < high_; ++power) {
                for (const double digit : {1, 2, 5}) values.push_back(digit * std::pow(10, power));
            }
            std::erase_if(values, [&](double value) {
                return scaled(value) < low_ || scaled(value) > high_;
            });
            return values;
        }
        const bool by_powers = logarithmic_ && high_ - low_ > 1;
        const bool undone = logarithmic_ && !by_powers;
        const double low = undone ? std::pow(10, low_) : low_,
                     high = undone ? std::pow(10, high_) : high_;
        const double least = (high - low) / 7, unit = std::pow(10, std::floor(std::log10(least)));
        double step = by_powers ? std::ceil(least) : 10 * unit;
        for (const double digit : {5, 2})
            step = !by_powers && digit * unit >= least ? digit * unit : step;
        for (auto k = static_cast<std::int64_t>(std::ceil(low / step));
             static_cast<double>(k) * step <= high; ++k) {
            const double value = static_cast<double>(k) * step;
            values.push_back(by_powers ? std::pow(10, value) : value);
        }
        return values;
    }

private:
    [[nodiscard]] double scaled(double value) const {
        return logarithmic_ ? std::log10(value) : value;
    }

    bool logarithmic_;
    double from_, to_, low_ = HUGE_VAL, high_ = -HUGE_VAL;
};

std::string grid_of(const Plot& plot, const Axis& x, const Axis& y) {
    std::string svg;
    for (const double tick : x.ticks())
        svg += fmt::format(
            R"(<path class="rule" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4:g}</text>)",
            x.pixel(tick), top, bottom, bottom + 16, tick);
    for (const double tick : y.ticks())
        svg += fmt::format(
            R"(<path class="rule" d="M{1} {0:.1f}H{2}"/><text class="side" x="{3}" y="{0:.1f}" dy="4">{4:g}</text>)",
            y.pixel(tick), left, right, left - 6, tick);
    return svg +
           fmt::format(
               R"svg(<text x="{}" y="{}">{}</text><text transform="translate(12 {}) rotate(-90)">{}</text>)svg",
               (left + right) / 2, height - 8, escaped(plot.x_label), (top + bottom) / 2,
               escaped(plot.y_label));
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool is_markup = std::string_view("&<>\"").find(letter) != std::string_view::npos;
        html += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return html;
}

std::string plot_figure(const Plot& plot) {
    const Axis x(plot, &Vec2::x, plot.log_x, left, right),
        y(plot, &Vec2::y, plot.log_y, bottom, top);
    std::string svg = grid_of(plot, x, y), legend;
    std::size_t colored = 0;
    for (const auto& [name, points] : plot.series) {
        const bool is_theory = name.starts_with("theory");
        const char* color = is_theory ? "currentColor" : colors[colored++ % colors.size()];
        std::string line;
        for (const Vec2& point : points) {
            line += fmt::format("{:.1f},{:.1f} ", x.pixel(point.x), y.pixel(point.y));
            if (plot.dots && !is_theory)
                svg += fmt::format(
                    R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.2" fill="{}"><title>{}: {:.4g}, {:.4g}</title></circle>)",
                    x.pixel(point.x), y.pixel(point.y), color, escaped(name), point.x, point.y);
        }
        // Dots that a curve of theory runs through need no line of their own.
        const bool joined =
            is_theory || !plot.dots || !plot.series.back().name.starts_with("theory");
        const char* kind = is_theory ? "theory" : "run";
        if (joined)
            svg +=
                fmt::format(R"(<polyline class="{}" stroke="{}" points="{}"/>)", kind, color, line);
        legend += fmt::format(R"(<span><i class="{}" style="border-color:{}"></i>{}</span> )", kind,
                              color, escaped(name));
    }
    return fmt::format(
        R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">{3}</svg><div class="legend">{4}</div></figure>)",
        escaped(plot.title), width, height, svg, legend);
}

}  // namespace rumple::verify
