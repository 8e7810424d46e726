// The engine's end of the page's protocol. It knows nothing of how packets travel.
#pragma once

#include "studio/session/commands.h"
#include "studio/session/picture_stream.h"

namespace rumple::studio {

class Session {
public:
    explicit Session(Host host);

    [[nodiscard]] Desk& desk() { return desk_; }

    /// A page has come, which has been told nothing. It takes the place of any other.
    void greet();
    /// It has gone. Time stands still until the next one comes.
    void part();

    /// Whatever is wrong with a packet becomes a message.
    void receive(std::string_view packet);

    /// Lets `seconds` pass, and returns a packet if there is news for the page.
    std::optional<std::string> tick(double seconds);
    /// s: until it should tick again, if no packet comes and the cooker has no news.
    [[nodiscard]] double patience() const;

    /// Writes unsaved work to its recovery file now. A tick does so once a second.
    void keep_work();

private:
    /// What has been sent to the page that is here.
    struct Page {
        PictureStream pictures;
        std::map<std::string_view, std::string> topics;
        ScenePointer scene;
        std::vector<Json> answers;                     ///< These have yet to be.
        double spoken_at = 0, leisure_at = -HUGE_VAL;  ///< s.
    };

    void perform(Command& command);
    void follow_jobs();
    /// The members of those that have changed.
    std::string changed_topics();

    Desk desk_;
    Commands commands_;
    std::optional<Page> page_;
    double now_ = 0, kept_at_ = 0;  ///< s.
    int contacts_printed_at_ = 0;   ///< A frame.
    bool has_acted_ = false;        ///< Whether a command has come since the last tick.
};

}  // namespace rumple::studio
