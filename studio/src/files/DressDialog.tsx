import { type LucideIcon, PersonStanding, Shirt } from "lucide-react";
import { type ReactNode, useState } from "react";

import { isInBrowser, send, useTopics } from "../engine/engine";
import { Dialog, type Done, show } from "../widgets/overlays";
import { keepFiles } from "./dropped";
import { chooseFile } from "./FileDialog";
import { closeFor } from "./flows";
import { LatestTrouble } from "./LatestTrouble";
import { useOpening } from "./useOpening";

interface SlotProps {
  icon: LucideIcon;
  title: string;
  help: string;
  path: string | undefined;
  onChoose: (path: string) => void;
}

function Slot({ icon: Icon, title, help, path, onChoose }: SlotProps): ReactNode {
  const take = (chosen?: string): void => {
    if (chosen) onChoose(chosen);
  };
  return (
    <button
      aria-pressed={path !== undefined}
      onClick={() => void chooseFile({ title, verb: "Choose", listed: "meshes" }).then(take)}
      onDrop={(event) => {
        event.preventDefault();
        void keepFiles(event.dataTransfer).then(([first]) => take(first));
      }}
    >
      <Icon />
      <b>{title}</b>
      <span>{help}</span>
      <em>{path?.split("/").at(-1) ?? "Click to choose, or drop a file here"}</em>
    </button>
  );
}

function DressDialog({ done }: { done: Done<boolean> }): ReactNode {
  const [character, setCharacter] = useState<string>();
  const [garment, setGarment] = useState<string>();
  const job = useTopics((all) => all.dressing);
  useOpening(() => done(true));
  function cancel(): void {
    send("stopDressing");
    done();
  }
  return (
    <Dialog label="Dress a character" className="dress" onCancel={cancel}>
      <div className="cards">
        <Slot
          icon={PersonStanding}
          title="Your character"
          help={`A ${isInBrowser() ? "glTF" : "glTF, FBX or USD"} file with its animation, or any still mesh`}
          path={character}
          onChoose={setCharacter}
        />
        <Slot
          icon={Shirt}
          title="Its garment"
          help="A mesh that was modelled on the character in its bind pose"
          path={garment}
          onChoose={setGarment}
        />
      </div>
      <footer>
        <LatestTrouble />
        {job && (
          <>
            <span className="faint">{job.task}</span>
            <progress />
            <button className="button" onClick={() => send("stopDressing")}>
              Stop
            </button>
          </>
        )}
        <button
          className="button primary"
          disabled={!character || !garment || !!job}
          onClick={() => void (character && garment && closeFor("dress", { character, garment }))}
        >
          Dress
        </button>
      </footer>
    </Dialog>
  );
}

export async function dressCharacter(): Promise<boolean> {
  return (await show<boolean>((done) => <DressDialog done={done} />)) ?? false;
}
