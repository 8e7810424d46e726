// A Rust panic writes its message, unwinds to the C boundary, which frees every lock on the way,
// and there calls abort(). So wgpu-native's own imports of `write` and `abort` are pointed at
// functions that keep the message and jump back out. They do that only on a thread that
// catch_panic started. The host's imports, signal handlers and environment are left alone.
#include "gpu/panics.h"

#if defined(__linux__)

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <webgpu.h>

#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <mutex>
#include <span>
#include <string_view>
#include <system_error>
#include <thread>

namespace rumple::gpu {
namespace {

struct Trap {
    std::jmp_buf way_out{};
    std::string printed;
};

thread_local Trap* thread_trap = nullptr;
decltype(&write) next_write = nullptr;
void (*next_abort)() = nullptr;

ssize_t write_or_keep(int file, const void* bytes, std::size_t count) {
    if (thread_trap == nullptr || file != STDERR_FILENO) return next_write(file, bytes, count);
    thread_trap->printed.append(static_cast<const char*>(bytes), count);
    return static_cast<ssize_t>(count);
}

void abort_or_leave() {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): no exception may cross Rust's frames.
    if (thread_trap != nullptr) std::longjmp(thread_trap->way_out, 1);
    next_abort();
}

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers.

/// The table through which a loaded ELF library calls other libraries.
class Imports {
public:
    /// Those of the library that has this function.
    explicit Imports(const void* function) : function_(reinterpret_cast<ElfW(Addr)>(function)) {
        const auto visit = [](dl_phdr_info* library, std::size_t, void* imports) {
            Imports& own = *static_cast<Imports*>(imports);
            own.base_ = library->dlpi_addr;
            own.segments_ = {library->dlpi_phdr, library->dlpi_phnum};
            return own.is_in(PT_LOAD, own.function_) ? 1 : 0;
        };
        dl_iterate_phdr(visit, this);
    }

    /// `previous` gets what the name led to before.
    template <class Function>
    void redirect(std::string_view name, Function* replacement, Function*& previous) const {
        const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
        for (const auto& [start, bytes] :
             {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
            for (const Elf64_Rela& entry :
                 std::span(table<Elf64_Rela>(start), value_of(bytes) / sizeof(Elf64_Rela))) {
                if (table<char>(DT_STRTAB) + symbols[ELF64_R_SYM(entry.r_info)].st_name != name)
                    continue;
                const ElfW(Addr) slot = base_ + entry.r_offset;
                if (!protect(slot, PROT_READ | PROT_WRITE)) continue;
                previous = *reinterpret_cast<Function**>(slot);
                *reinterpret_cast<Function**>(slot) = replacement;
                // The loader leaves the segment's last page writable, unless it fills that page.
                if (is_in(PT_GNU_RELRO, slot | (page_ - 1))) protect(slot, PROT_READ);
            }
        }
    }

private:
    [[nodiscard]] bool is_in(ElfW(Word) type, ElfW(Addr) address) const {
        return std::ranges::any_of(segments_, [&](const ElfW(Phdr) & segment) {
            return segment.p_type == type && address - base_ - segment.p_vaddr < segment.p_memsz;
        });
    }

    [[nodiscard]] ElfW(Addr) value_of(ElfW(Sxword) tag) const {
        const auto dynamic = std::ranges::find(segments_, PT_DYNAMIC, &Elf64_Phdr::p_type);
        const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(base_ + dynamic->p_vaddr);
        while (entry->d_tag != tag && entry->d_tag != DT_NULL) ++entry;
        return entry->d_tag == tag ? entry->d_un.d_val : 0;
    }

    /// Some loaders have added the library's base to these addresses, and others have not.
    template <class Item>
    [[nodiscard]] const Item* table(ElfW(Sxword) tag) const {
        const ElfW(Addr) address = value_of(tag);
        return reinterpret_cast<const Item*>(address < base_ ? base_ + address : address);
    }

    bool protect(ElfW(Addr) address, int access) const {
        return mprotect(reinterpret_cast<void*>(address & ~(page_ - 1)), page_, access) == 0;
    }

    ElfW(Addr) function_, base_ = 0, page_ = sysconf(_SC_PAGESIZE);
    std::span<const ElfW(Phdr)> segments_;
};

// NOLINTEND(performance-no-int-to-ptr)

void redirect_imports() {
    // If Rumple is in a plug-in, that must now stay loaded.
    if (Dl_info own{}; dladdr(reinterpret_cast<void*>(abort_or_leave), &own) != 0)
        dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    const Imports imports(reinterpret_cast<void*>(wgpuCreateInstance));
    imports.redirect("write", write_or_keep, next_write);
    imports.redirect("abort", abort_or_leave, next_abort);
}

/// Rust prints "thread NAME panicked at PLACE:", then the message, and then notes and backtraces.
std::string message_of_panic(std::string_view printed) {
    if (const std::size_t place = printed.find(":\n"); place != std::string_view::npos)
        printed.remove_prefix(place + 2);
    for (const char* end : {"\nnote: ", "\nstack backtrace:", "\nthread '"})
        printed = printed.substr(0, printed.find(end));
    return std::string(printed);
}

}  // namespace

std::optional<std::string> catch_panic(FunctionRef<void()> call) {
    static std::once_flag redirected;
    std::call_once(redirected, redirect_imports);
    Trap trap;
    bool has_returned = false;
    const auto run = [&] {
        thread_trap = &trap;
        if (setjmp(trap.way_out) == 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
            call();
            has_returned = true;
        }
        thread_trap = nullptr;
    };
    try {
        // Rust takes a thread that has panicked to be panicking for good, and wgpu-native then
        // frees nothing on it. So each call has a thread of its own.
        std::thread(run).join();
    } catch (const std::system_error& error) {
        return error.what();
    }
    if (has_returned) return {};
    return message_of_panic(trap.printed);
}

}  // namespace rumple::gpu

#else

std::optional<std::string> rumple::gpu::catch_panic(FunctionRef<void()> call) {
    call();
    return {};
}

#endif
