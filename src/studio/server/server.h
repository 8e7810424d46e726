// Serves the page on loopback, and holds the socket of the one tab that has the studio.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace rumple::studio {

struct Arrival {
    enum class Kind : std::uint8_t { page, packet, parting };
    Kind kind = Kind::packet;
    int page = 0;  ///< Pages are numbered as they come.
    std::string bytes;
};

class Server {
public:
    /// Port 0 takes a free one. `on_arrival` is called on the server's threads.
    Server(int port, std::function<void(Arrival)> on_arrival);
    /// Tells the page that the studio has ended.
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// With the token that the page and its socket need.
    [[nodiscard]] std::string address() const;
    /// Leads to that, once. It is for a command line, which other users of the machine can read.
    [[nodiscard]] std::string address_for_one_visit() const;

    /// Nothing happens if that page has gone.
    void send(int page, const std::string& packet);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace rumple::studio
