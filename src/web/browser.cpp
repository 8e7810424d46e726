#include "web/browser.h"

#include "core/cancel.h"
#include "core/error.h"

// Each of the first two returns how many bytes the worker holds out, or for a failure −1 − that.
extern "C" {
int browser_ask(const char* request, std::size_t size, const char* body, std::size_t body_size);
int browser_wait(const char* request, std::size_t size);
void browser_take(char* place);
}

namespace rumple::web {
namespace {

std::string text_of(const Json& request) {
    return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Answer answer_of(int outcome) {
    return {outcome < 0, take_bytes(outcome < 0 ? -1 - outcome : outcome)};
}

}  // namespace

std::string Answer::value() && {
    if (has_failed) fail("{}", bytes);
    return std::move(bytes);
}

Answer ask(const Json& request, std::string_view body) {
    const std::string text = text_of(request);
    return answer_of(browser_ask(text.data(), text.size(), body.data(), body.size()));
}

Answer wait_for(const Json& request) {
    const std::string text = text_of(request);
    const CancelScope for_the_session(nullptr, nullptr);
    return answer_of(browser_wait(text.data(), text.size()));
}

std::string take_bytes(std::size_t count) {
    std::string bytes(count, '\0');
    if (count > 0) browser_take(bytes.data());
    return bytes;
}

}  // namespace rumple::web
