// A dialog that chooses a file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rumple::studio {

class FileBrowser {
public:
    struct Question {
        std::string title, verb, note;
        std::filesystem::path start;  ///< A folder, and perhaps a name in it.
        bool writes = false;          ///< Then a name with no extension takes that of `start`.
        std::function<bool(const std::filesystem::path&)> shows;
    };
    explicit FileBrowser(Question question);

    enum class Answer : std::uint8_t { none, cancelled, chosen };
    Answer draw();
    [[nodiscard]] const std::filesystem::path& chosen() const { return chosen_; }

private:
    void enter(const std::filesystem::path& folder);
    /// Returns whether the name is settled.
    bool accept();

    Question question_;
    std::filesystem::path folder_, chosen_;
    std::vector<std::pair<bool, std::string>> entries_;  ///< Whether each is a file, and its name.
    std::string name_, complaint_;
    bool focuses_ = true;
};

}  // namespace rumple::studio
