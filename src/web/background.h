// A static host gives a page no shared memory, and so no threads. So the steps of all Backgrounds
// run one after another on the worker's own, and pause every few milliseconds to let the session
// hear from the page.
#pragma once

namespace rumple::web {

bool has_background_work();

/// Takes the step that has waited longest. It must have returned before it is called again.
void take_background_step();

}  // namespace rumple::web
