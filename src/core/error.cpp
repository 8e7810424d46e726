#include "core/error.h"

namespace rumple {

void throw_failure(ErrorKind kind, fmt::string_view format, fmt::format_args args) {
    throw Failure(Error{kind, fmt::vformat(format, args)});
}

}  // namespace rumple
