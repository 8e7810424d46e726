// What a handle of webgpu.h is here: an object of the browser's WebGPU, which the worker keeps
// under this one's address.
#pragma once

#include <webgpu.h>

#include <memory>
#include <vector>

#include "web/browser.h"

namespace rumple::web {

class GpuObject : public std::enable_shared_from_this<GpuObject> {
public:
    /// Of a device.
    WGPUUncapturedErrorCallbackInfo on_error{};
    /// Of a buffer.
    std::uint64_t size = 0;
    std::string mapped;
    /// Of a compute pass: its calls, which go to the worker together at its end.
    std::vector<std::uint32_t> calls;

    /// A new one, which lives until it is released and no other needs it.
    static GpuObject& make(GpuObject* parent);
    static GpuObject& of(void* handle) { return *static_cast<GpuObject*>(handle); }
    /// For the arguments of the next call, whose result will then keep it alive.
    static Json mention(void* handle);

    GpuObject() = default;
    /// Frees a buffer's memory at once, which the browser would leave to its garbage collector.
    ~GpuObject();
    GpuObject(const GpuObject&) = delete;
    GpuObject& operator=(const GpuObject&) = delete;

    template <class Handle>
    Handle as() {
        return reinterpret_cast<Handle>(this);
    }
    [[nodiscard]] std::uint32_t id() const;
    [[nodiscard]] GpuObject& parent() const { return *parent_; }
    void release();

    /// Calls a method of the browser's object.
    void call(const char* method, const Json& arguments = Json::array());
    /// The same, for one that returns another.
    template <class Handle>
    Handle create(const char* method, const Json& arguments = Json::array()) {
        GpuObject& made = make(this);
        made.perform({"gpuCreate", id(), method, arguments, made.id()});
        return made.as<Handle>();
    }
    void end_pass();
    /// As with any error of WebGPU's, a failure goes to the device's callback.
    void perform(const Json& request, std::string_view body = {});
    void report(std::string_view error);

private:
    std::shared_ptr<GpuObject> self_, parent_;
    std::vector<std::shared_ptr<GpuObject>> needed_;
};

/// The browser's word for a value of an enumeration. With none, the browser refuses the call.
template <class Enumeration>
Json word_of(Enumeration value, std::initializer_list<std::pair<Enumeration, const char*>> words) {
    for (const auto& [known, word] : words) {
        if (known == value) return word;
    }
    return value;
}

template <class Item, class Describe>
Json list_of(const Item* items, std::size_t count, const Describe& describe) {
    Json list = Json::array();
    for (std::size_t k = 0; k < count; ++k) list.push_back(describe(items[k]));
    return list;
}

/// Null, which the worker reads as left out, for what goes to a buffer's end.
inline Json size_or_rest(std::uint64_t size) {
    return size == WGPU_WHOLE_SIZE ? Json() : Json(size);
}

}  // namespace rumple::web
