// The way to the native engine, in the program that served the page.
import type { Link } from "./engine";

export const openSocket: Link = (receive, lose) => {
  const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = (event: MessageEvent<ArrayBuffer>) => receive(event.data);
  socket.onclose = () => lose();
  return { send: (packet) => socket.send(packet), close: () => socket.close() };
};
