#include "studio/server/server.h"

#include <random>

#include "core/error.h"
#include "studio/server/page.h"
#include "studio/session/packet.h"

#define CPPHTTPLIB_WEBSOCKET_MAX_PAYLOAD_LENGTH rumple::studio::largest_packet
#include <httplib.h>

namespace rumple::studio {
namespace {

using httplib::Request, httplib::Response;
using Handling = httplib::Server::HandlerResponse;

constexpr const char* loopback = "127.0.0.1";

/// 128 bits.
std::string new_secret() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// In a time that does not tell how much of it was right.
bool is_secret(const std::string& given, const std::string& secret) {
    if (given.size() != secret.size()) return false;
    int differences = 0;
    for (std::size_t k = 0; k < secret.size(); ++k) differences |= given[k] ^ secret[k];
    return differences == 0;
}

/// Another site may reach loopback under a name of its own, or from a page of its own. Any port
/// will do, as a tunnel may have another.
bool is_from_here(const Request& request) {
    const std::string host = request.get_header_value("Host");
    const std::string name = host.substr(0, host.find_last_not_of("0123456789") + 1);
    return (name == "127.0.0.1:" || name == "localhost:" || name == "[::1]:") &&
           (!request.has_header("Origin") ||
            request.get_header_value("Origin") == "http://" + host);
}

Handling refuse(Response& response, const char* reason) {
    response.status = httplib::StatusCode::Forbidden_403;
    response.set_content(reason, "text/plain");
    return Handling::Handled;
}

/// The page closes its socket when it is told this.
void dismiss(httplib::ws::WebSocket& socket, const char* reason) {
    const std::string packet = pack(fmt::format(R"({{"farewell": "{}"}})", reason));
    socket.send(packet.data(), packet.size());
}

}  // namespace

class Server::State {
public:
    const std::string token = new_secret(), ticket = new_secret();
    int port = 0;

    State(int wanted_port, std::function<void(Arrival)> on_arrival)
        : on_arrival_(std::move(on_arrival)) {
        route();
        // By default, a second program could listen on the same port.
        http_.set_socket_options(
            [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
        http_.set_tcp_nodelay(true).set_write_timeout(60).set_payload_max_length(0);
        port = wanted_port == 0                            ? http_.bind_to_any_port(loopback)
               : http_.bind_to_port(loopback, wanted_port) ? wanted_port
                                                           : -1;
        if (port < 0)
            fail(ErrorKind::system,
                 "cannot listen on port {}, which may be in use; without --port, a free one is "
                 "taken",
                 wanted_port);
        thread_ = std::thread([this] { http_.listen_after_bind(); });
        http_.wait_until_ready();
    }

    ~State() {
        {
            const std::scoped_lock held(lock_);
            has_ended_ = true;
            if (socket_) dismiss(*socket_, "ended");
        }
        http_.stop();
        thread_.join();
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    void send(int page, const std::string& packet) {
        const std::scoped_lock held(lock_);
        if (socket_ && page == page_) socket_->send(packet.data(), packet.size());
    }

private:
    Handling guard(const Request& request, Response& response) {
        if (!is_from_here(request))
            return refuse(response, "The studio serves only its own page.\n");
        // These are the same for everyone, and hold nothing of the user's.
        if (request.path == "/page.js" || request.path == "/page.css") return Handling::Unhandled;
        if (is_secret(request.get_param_value("token"), token)) return Handling::Unhandled;
        if (!is_secret(request.get_param_value("ticket"), ticket) || is_ticket_used_.exchange(true))
            return refuse(response,
                          "Open the address that `rumple studio` printed, with its token.\n");
        response.set_redirect("/?token=" + token);
        return Handling::Handled;
    }

    void route() {
        http_.set_default_headers({
            {"Content-Security-Policy",
             "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
             "font-src data:; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors "
             "'none'"},
            {"Cache-Control", "no-store"},
            {"Referrer-Policy", "no-referrer"},
            {"X-Content-Type-Options", "nosniff"},
        });
        http_.set_pre_routing_handler([this](const Request& request, Response& response) {
            return guard(request, response);
        });
        for (const auto& [path, name, type] : {std::tuple("/", "index.html", "text/html"),
                                               {"/page.js", "page.js", "text/javascript"},
                                               {"/page.css", "page.css", "text/css"}}) {
            http_.Get(path, [text = page_file(name), type](const Request&, Response& response) {
                response.set_content(text.data(), text.size(), type);
            });
        }
        http_.WebSocket("/socket",
                        [this](const Request&, httplib::ws::WebSocket& socket) { talk(socket); });
    }

    void talk(httplib::ws::WebSocket& socket) {
        std::unique_lock held(lock_);
        if (has_ended_) return;
        if (socket_) dismiss(*socket_, "replaced");
        socket_ = &socket;
        const int page = ++page_;
        on_arrival_({Arrival::Kind::page, page});
        held.unlock();
        for (std::string bytes; socket.read(bytes) != httplib::ws::Fail;)
            on_arrival_({Arrival::Kind::packet, page, std::exchange(bytes, {})});
        held.lock();
        if (page == page_) socket_ = nullptr;
        on_arrival_({Arrival::Kind::parting, page});
    }

    std::function<void(Arrival)> on_arrival_;
    httplib::Server http_;
    std::atomic<bool> is_ticket_used_ = false;
    std::mutex lock_;  ///< Of the next three.
    httplib::ws::WebSocket* socket_ = nullptr;
    int page_ = 0;
    bool has_ended_ = false;
    std::thread thread_;
};

Server::Server(int port, std::function<void(Arrival)> on_arrival)
    : state_(std::make_unique<State>(port, std::move(on_arrival))) {}

Server::~Server() = default;

std::string Server::address() const {
    return fmt::format("http://{}:{}/?token={}", loopback, state_->port, state_->token);
}

std::string Server::address_for_one_visit() const {
    return fmt::format("http://{}:{}/?ticket={}", loopback, state_->port, state_->ticket);
}

void Server::send(int page, const std::string& packet) {
    state_->send(page, packet);
}

}  // namespace rumple::studio
