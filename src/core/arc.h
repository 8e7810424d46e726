// The arc tangent as a polynomial, for any scalar, so that it is the same on every device.
#pragma once

#include <numbers>

#include "core/vector.h"

namespace rumple {

/// |atan2(y, x)|, within 3e-7, by formula 4.4.49 of Abramowitz and Stegun.
template <class T>
RUMPLE_INLINE T arc_size(const T& y, const T& x) {
    constexpr float pi = std::numbers::pi_v<float>;
    const T ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), T(1e-30F));
    const T s = ratio * ratio, s2 = s * s;
    const T low = (T(-0.3333314528F) + T(0.1999355085F) * s) +
                  s2 * (T(-0.1420889944F) + T(0.1065626393F) * s);
    const T high = (T(-0.0752896400F) + T(0.0429096138F) * s) +
                   s2 * (T(-0.0161657367F) + T(0.0028662257F) * s);
    const T eighth = ratio + ratio * s * (low + s2 * s2 * high);
    const T quarter = select(abs(y) > abs(x), T(pi / 2) - eighth, eighth);
    return select(x < T(0.0F), T(pi) - quarter, quarter);
}

}  // namespace rumple
