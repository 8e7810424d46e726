// `?verify=PREFIX` runs the checks of `rumple verify` on this browser's engine, and prints its table.
import { startWorker } from "./link";

export function showChecks(verify: string, device: string): void {
  const table = document.createElement("pre");
  table.className = "checks";
  document.body.replaceChildren(table);
  startWorker({ device, verify, tab: 0, openTabs: [] }, (message) => {
    if (message.kind === "print") table.append(message.text);
    if (message.kind === "failure") table.append(message.reason);
  });
}
