// studio/editing/platform.h, where each tab counts as a process.
#include "studio/editing/platform.h"

#include "web/browser.h"

namespace rumple::studio {

int process_number() {
    return web::Json::parse(web::ask({"ownTab"}).value());
}

bool process_is_running(int number) {
    return web::Json::parse(web::ask({"isTabOpen", number}).value());
}

std::string environment_variable(const char* /*name*/) {
    return {};
}

}  // namespace rumple::studio
