// The page of the static build, whose engine is in a worker.
import { startStudio } from "../start";
import { showChecks } from "./checks";
import { openWorker } from "./link";

const asked = new URLSearchParams(location.search);
const device = asked.get("device") ?? "auto";
const verify = asked.get("verify");
if (verify === null) startStudio(openWorker(device));
else showChecks(verify, device);
