#include "studio/window/window.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>
#include <implot.h>
#include <wgpu.h>

#include <algorithm>

#include "core/error.h"
#include "formats/text.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

[[noreturn]] void fail_to_open() {
    const char* reason = nullptr;
    glfwGetError(&reason);
    fail(ErrorKind::system, "cannot open a window: {}; `rumple run SCENE -o shot.gif` needs none",
         reason ? reason : "no reason was given");
}

float scale_of(GLFWwindow* window) {
    const char* asked = std::getenv("RUMPLE_SCALE");
    const double scale =
        parse_number(asked ? asked : "").value_or(ImGui_ImplGlfw_GetContentScaleForWindow(window));
    return static_cast<float>(std::clamp(scale, 0.5, 4.0));
}

}  // namespace

Window::Library::Library() {
    // To look for Wayland where there is none prints a complaint.
    if (!std::getenv("WAYLAND_DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11) != 0)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) fail_to_open();
}

Window::Library::~Library() {
    glfwTerminate();
}

Window::Window() {
    int left = 0, top = 0, width = 1440, height = 900;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, &left, &top, &width, &height);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_MAXIMIZED, GLFW_TRUE);
    glfwWindowHint(GLFW_POSITION_X, left);
    glfwWindowHint(GLFW_POSITION_Y, top);
    window_ = glfwCreateWindow(width, height, "Rumple", nullptr, nullptr);
    if (!window_) fail_to_open();
    glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        auto& dropped = static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_;
        dropped.insert(dropped.end(), paths, paths + count);
    });
    surface_ = make_surface(device_->instance(), window_);
    choose_format();

    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    load_fonts();
    ImGui_ImplGlfw_InitForOther(window_, true);
    painter_.emplace(*device_, configuration_.format);
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

// Pictures and ImGui's colours are sRGB already, so the surface must take them as they are.
void Window::choose_format() {
    WGPUSurfaceCapabilities offered{};
    wgpuSurfaceGetCapabilities(surface_.get(), device_->adapter(), &offered);
    const std::vector formats(offered.formats, offered.formats + offered.formatCount);
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    const auto format = std::ranges::find_first_of(
        formats, std::array{WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_RGBA8Unorm});
    if (format == formats.end())
        fail(ErrorKind::system,
             "{} cannot draw on this display; `rumple run SCENE -o shot.gif` needs none",
             device_->name());
    configuration_ = {.device = device_->get(),
                      .format = *format,
                      .usage = WGPUTextureUsage_RenderAttachment,
                      .alphaMode = WGPUCompositeAlphaMode_Auto,
                      .presentMode = WGPUPresentMode_Fifo};
}

void Window::wait(double seconds) {
    const auto& queue = ImGui::GetCurrentContext()->InputEventsQueue;
    if (frames_due_ > 0 || seconds <= 0) {
        glfwPollEvents();
    } else {
        glfwWaitEventsTimeout(seconds);
    }
    frames_due_ = queue.empty() ? std::max(frames_due_ - 1, 0) : 2;
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::begin_frame() {
    if (const float scale = scale_of(window_); scale != scale_) apply_theme(scale_ = scale);
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
    int width = 0, height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    if (width <= 0 || height <= 0) return;
    const WGPUExtent3D size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                            1};
    if (size.width != configuration_.width || size.height != configuration_.height) {
        configuration_.width = size.width;
        configuration_.height = size.height;
        wgpuSurfaceConfigure(surface_.get(), &configuration_);
        device_->check();
    }
    WGPUSurfaceTexture next{.status = WGPUSurfaceGetCurrentTextureStatus_Error};
    wgpuSurfaceGetCurrentTexture(surface_.get(), &next);
    const gpu::Texture texture(next.texture);
    if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal &&
        next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) {
        device_->check();
        configuration_.width = 0;  // The window has changed: the next frame configures it again.
        frames_due_ = 2;
        return;
    }
    const gpu::TextureView view(wgpuTextureCreateView(texture.get(), nullptr));
    painter_->paint(*ImGui::GetDrawData(), view.get(), size);
    wgpuSurfacePresent(surface_.get());
    wgpuDevicePoll(device_->get(), /*wait=*/device_->is_software() ? 1 : 0, nullptr);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

bool Window::take_close_request() {
    const bool asked = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return asked;
}

}  // namespace rumple::studio
