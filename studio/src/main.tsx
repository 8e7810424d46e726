// The page that `rumple studio` serves.
import { openSocket } from "./engine/socket";
import { startStudio } from "./start";

startStudio(openSocket);
