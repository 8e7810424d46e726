#include "studio/window/surface.h"

#if defined(_WIN32)
#define GLFW_EXPOSE_NATIVE_WIN32
#elif defined(__APPLE__)
#define GLFW_EXPOSE_NATIVE_COCOA
#include <objc/message.h>
#else
#define GLFW_EXPOSE_NATIVE_X11
#define GLFW_EXPOSE_NATIVE_WAYLAND
#endif
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

namespace rumple::studio {

Surface make_surface(WGPUInstance instance, GLFWwindow* window) {
    const auto from = [&](const auto& source) {
        const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
        return Surface(wgpuInstanceCreateSurface(instance, &descriptor));
    };
#if defined(_WIN32)
    return from(WGPUSurfaceSourceWindowsHWND{{.sType = WGPUSType_SurfaceSourceWindowsHWND},
                                             GetModuleHandle(nullptr),
                                             glfwGetWin32Window(window)});
#elif defined(__APPLE__)
    const auto send = []<class... Args>(void* object, const char* message, Args... arguments) {
        return reinterpret_cast<void* (*)(void*, SEL, Args...)>(objc_msgSend)(
            object, sel_registerName(message), arguments...);
    };
    void* const layer = send(objc_getClass("CAMetalLayer"), "layer");
    send(glfwGetCocoaView(window), "setWantsLayer:", true);
    send(glfwGetCocoaView(window), "setLayer:", layer);
    return from(WGPUSurfaceSourceMetalLayer{{.sType = WGPUSType_SurfaceSourceMetalLayer}, layer});
#else
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
        return from(
            WGPUSurfaceSourceWaylandSurface{{.sType = WGPUSType_SurfaceSourceWaylandSurface},
                                            glfwGetWaylandDisplay(),
                                            glfwGetWaylandWindow(window)});
    }
    return from(WGPUSurfaceSourceXlibWindow{{.sType = WGPUSType_SurfaceSourceXlibWindow},
                                            glfwGetX11Display(),
                                            glfwGetX11Window(window)});
#endif
}

}  // namespace rumple::studio
