// Keeps unsaved work in a file, which is left behind only if the program ends without being closed.
#pragma once

#include "studio/editing/document.h"

namespace rumple::studio {

class Recovery {
public:
    /// `owner` is the number of this process.
    Recovery(const std::filesystem::path& folder, int owner);

    /// Writes the document if it has changed since the last call. One that is saved needs no file.
    void keep(const Document& document);
    void forget();

    struct Orphan {
        std::filesystem::path file;
        std::string name;
        int owner = 0;
    };
    /// Those whose programs have ended.
    [[nodiscard]] std::vector<Orphan> orphans() const;

    /// The orphan's file becomes this one's.
    Document recover(const Orphan& orphan);

private:
    std::filesystem::path file_;
    ScenePointer kept_;
};

}  // namespace rumple::studio
