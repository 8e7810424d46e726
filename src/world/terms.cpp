#include "world/terms.h"

#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {

Result<void> add_term(World& world, const PinHost& body, TermMaker make) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable* own = nullptr;
        if (const auto* cloth = std::get_if<ClothId>(&body))
            own = &find_body(*cloth, data.handles, data.deformables);
        if (const auto* soft = std::get_if<SoftId>(&body))
            own = &find_body(*soft, data.handles, data.deformables);
        if (own == nullptr) fail("an energy can be added only to a cloth or a soft body");
        if (data.def.method != Method::newton)
            fail("{}: only the method newton takes an added energy; choose that", own->name);
        retire_engine(data);
        own->terms.push_back(std::move(make));
    });
}

}  // namespace rumple
