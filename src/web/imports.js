// Tells the linker of the functions that browser.cpp imports. The worker puts its own in their place.
addToLibrary({ browser_ask: () => {}, browser_wait: () => {}, browser_take: () => {} });
