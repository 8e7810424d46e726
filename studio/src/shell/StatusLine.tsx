import { List, MapPin } from "lucide-react";
import type { ReactNode } from "react";

import { send, useTopics } from "../engine/engine";
import type { Message } from "../engine/topics";
import { view } from "../viewport/view";
import { IconButton } from "../widgets/IconButton";
import { Modal, show } from "../widgets/overlays";
import { usePage } from "./page";

/** A warning is a link to its frame and its place. */
function MessageLine({ message, onGo }: { message: Message; onGo?: () => void }): ReactNode {
  const { text, isTrouble, frame, place } = message;
  const className = isTrouble ? "message trouble" : "message";
  if (frame === null)
    return (
      <span className={className} title={text}>
        {text}
      </span>
    );
  const go = (): void => {
    send("seek", { frame });
    if (place) view().showPlace(place);
    onGo?.();
  };
  return (
    <button className={className} title={`Go to frame ${frame}: ${text}`} onClick={go}>
      <MapPin />
      {text}
    </button>
  );
}

function showMessages(messages: Message[]): void {
  void show((done) => (
    <Modal label="Messages" className="popup" at={[4, innerHeight]} onCancel={done}>
      <div className="messages">
        {messages.toReversed().map((message) => (
          <MessageLine key={message.number} message={message} onGo={done} />
        ))}
      </div>
    </Modal>
  ));
}

function Figures(): ReactNode {
  const kept = useTopics(({ time }) => `${Math.ceil(time.bytes / 1e6)} MB of ${time.budget / 1e6}`);
  const isPlaying = useTopics(({ time }) => time.isPlaying);
  const rate = usePage((page) => Math.round(page.rate));
  return (
    <span className="faint figures">
      {isPlaying && rate > 0 && `${rate} picture${rate === 1 ? "" : "s"} a second · `}frames in
      memory: {kept}
    </span>
  );
}

export function StatusLine(): ReactNode {
  const messages = useTopics((all) => all.messages);
  const job = useTopics((all) => all.export);
  const isJello = useTopics((all) => all.document.heritage === "jello");
  const latest = messages.at(-1);
  return (
    <footer className="status-line" role="status">
      {latest && (
        <IconButton icon={List} label="All messages" onClick={() => showMessages(messages)} />
      )}
      {job ? (
        <>
          <progress value={job.done} max={Math.max(job.total, 1)} />
          <button className="button" onClick={() => send("stopExport")}>
            Stop
          </button>
          <span className="message">
            Exporting. {job.task} {job.done} of {job.total}
          </span>
        </>
      ) : latest ? (
        <MessageLine key={latest.number} message={latest} />
      ) : (
        <span className="message faint">
          {isJello
            ? "P plays. Space records each frame to a file."
            : "Space plays. Tab adds a node."}{" "}
          ? lists the keys
        </span>
      )}
      <Figures />
    </footer>
  );
}
