#include "core/cancel.h"

#include <utility>

#include "core/error.h"

namespace rumple {
namespace {

// Of the thread, as exceptions are: otherwise every function on the way would pass it on.
thread_local const CancelScope* innermost_scope = nullptr;

}  // namespace

CancelScope::CancelScope(const std::atomic<bool>* flag, const CancelScope* outer)
    : flag_(flag), outer_(outer), replaced_(std::exchange(innermost_scope, this)) {}

CancelScope::~CancelScope() {
    innermost_scope = replaced_;
}

const CancelScope* CancelScope::innermost() {
    return innermost_scope;
}

void check_cancelled() {
    for (const CancelScope* scope = innermost_scope; scope != nullptr; scope = scope->outer_) {
        if (scope->take_turns != nullptr) scope->take_turns();
        if (scope->flag_ != nullptr && scope->flag_->load(std::memory_order_relaxed))
            fail(ErrorKind::simulation, "the work was cancelled");
    }
}

}  // namespace rumple
