// Position-based dynamics (Müller, Heidelberger, Hennix and Ratcliff, 2007).
#pragma once

#include "classic/network.h"
#include "deformable/projections.h"

namespace rumple {

class Pbd {
public:
    Pbd(const ClassicModel& model, const Sheets& sheets);

    void invalidate(bool /*pins_changed*/) {}
    void transfer(Archive& /*archive*/, const SheetView& /*view*/) {}

    /// Hz.
    [[nodiscard]] double usual_rate(const Sheets& /*sheets*/) const {
        return max(960.0, model_.penalty_rate());
    }

    PassResult advance(const SheetView& view, const Pass& pass);

private:
    void weigh_self_contacts(const Particles& particles, const Pass& pass);

    const ClassicModel& model_;
    std::vector<SpringBlock> stretch_, shear_;
    std::vector<DihedralBlock> hinges_;
    std::vector<Record> starts_, scratch_;
    std::vector<std::pair<float, Contact*>> by_gap_;
    std::vector<int> contact_counts_;  ///< For each point.
    Projections projections_;
};

}  // namespace rumple
