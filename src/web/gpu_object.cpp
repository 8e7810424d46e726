#include "web/gpu_object.h"

#include "gpu/handles.h"

namespace rumple::web {
namespace {

std::vector<std::shared_ptr<GpuObject>> mentioned;

}  // namespace

GpuObject& GpuObject::make(GpuObject* parent) {
    const auto made = std::make_shared<GpuObject>();
    made->self_ = made;
    if (parent != nullptr) made->parent_ = parent->shared_from_this();
    return *made;
}

Json GpuObject::mention(void* handle) {
    if (handle == nullptr) return {};
    mentioned.push_back(of(handle).shared_from_this());
    return {{"object", of(handle).id()}};
}

GpuObject::~GpuObject() {
    ask({"gpuRelease", id()});
}

std::uint32_t GpuObject::id() const {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(this));
}

void GpuObject::release() {
    on_error = {};
    const std::shared_ptr<GpuObject> last = std::move(self_);
}

// What a pass has used must last until its encoder has been submitted.
void GpuObject::end_pass() {
    call("end");
    parent_->needed_.insert(parent_->needed_.end(), needed_.begin(), needed_.end());
}

void GpuObject::call(const char* method, const Json& arguments) {
    perform({"gpuCall", id(), method, arguments});
}

void GpuObject::perform(const Json& request, std::string_view body) {
    needed_.insert(needed_.end(), mentioned.begin(), mentioned.end());
    mentioned.clear();
    if (const Answer answer = ask(request, body); answer.has_failed) report(answer.bytes);
}

void GpuObject::report(std::string_view error) {
    if (on_error.callback != nullptr) {
        on_error.callback(nullptr, WGPUErrorType_Unknown, gpu::string_view(error),
                          on_error.userdata1, on_error.userdata2);
    } else if (parent_) {
        parent_->report(error);
    }
}

}  // namespace rumple::web
