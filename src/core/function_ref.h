// A borrowed callable: unlike std::function, it never allocates.
#pragma once

#include <type_traits>
#include <utility>

namespace rumple {

template <class Signature>
class FunctionRef;

template <class Return, class... Args>
class FunctionRef<Return(Args...)> {
public:
    template <class Callable>
        requires(!std::is_same_v<Callable, FunctionRef>)
    FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* erased, Args... args) -> Return {
              return (*static_cast<const Callable*>(erased))(std::forward<Args>(args)...);
          }) {}

    Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    const void* callable_;
    Return (*call_)(const void*, Args...);
};

}  // namespace rumple
