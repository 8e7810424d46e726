#include "studio/server/serve.h"

#include <spawn.h>

#include <chrono>
#include <condition_variable>

#include "studio/editing/platform.h"
#include "studio/server/server.h"
#include "studio/session/session.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it.

namespace rumple::studio {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Other threads leave things here for the one that has the session.
class Inbox {
public:
    void put(std::optional<Arrival> arrival) {
        const std::scoped_lock held(lock_);
        if (arrival) arrivals_.push_back(std::move(*arrival));
        has_news_ = true;
        wake_.notify_one();
    }

    std::vector<Arrival> take(Seconds patience) {
        std::unique_lock held(lock_);
        wake_.wait_for(held, patience, [&] { return std::exchange(has_news_, false); });
        return std::exchange(arrivals_, {});
    }

private:
    std::mutex lock_;
    std::condition_variable wake_;
    std::vector<Arrival> arrivals_;
    bool has_news_ = false;
};

/// If there is none to open, the user still has the address. A browser that this starts has a
/// process group of its own, so that Ctrl+C in the terminal does not close it.
void open_browser(std::string address) {
#ifdef __APPLE__
    std::string opener = "open";
#else
    std::string opener = "xdg-open";
    if (environment_variable("DISPLAY").empty() && environment_variable("WAYLAND_DISPLAY").empty())
        return;
#endif
    const std::array<char*, 3> words{opener.data(), address.data(), nullptr};
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnp(nullptr, words[0], nullptr, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
}

void converse(Session& session, Server& server, Inbox& inbox, const std::atomic<bool>& stop) {
    int page = 0;
    for (Clock::time_point last = Clock::now(); !session.desk().has_quit && !stop;) {
        for (const Arrival& arrival : inbox.take(Seconds(session.patience()))) {
            if (arrival.kind == Arrival::Kind::page) {
                page = arrival.page;
                session.greet();
            } else if (arrival.page == page) {
                arrival.kind == Arrival::Kind::packet ? session.receive(arrival.bytes)
                                                      : session.part();
            }
        }
        const Clock::time_point now = Clock::now();
        if (const auto news = session.tick(Seconds(now - std::exchange(last, now)).count()))
            server.send(page, *news);
    }
}

}  // namespace

void serve(Host host, const ServeOptions& options, FunctionRef<void(Desk&)> set_up,
           const std::atomic<bool>& stop) {
    Inbox inbox;
    host.cooking.on_news = [&] { inbox.put({}); };
    Session session(std::move(host));
    Server server(options.port, [&](Arrival arrival) { inbox.put(std::move(arrival)); });
    session.desk().host.print(server.address());
    set_up(session.desk());
    if (options.opens_browser) open_browser(server.address_for_one_visit());

    try {
        converse(session, server, inbox, stop);
    } catch (...) {
        session.keep_work();
        throw;
    }
    session.keep_work();
}

}  // namespace rumple::studio
