import { FilePlus, FolderOpen, Shirt } from "lucide-react";
import { type ReactNode, useState } from "react";

import { isInBrowser, useTopics } from "../engine/engine";
import type { Example } from "../engine/topics";
import { Dialog, type Done, show } from "../widgets/overlays";
import { dressCharacter } from "./DressDialog";
import { browseToOpen, closeFor } from "./flows";
import { LatestTrouble } from "./LatestTrouble";
import { Thumbnail } from "./Thumbnail";
import { useOpening } from "./useOpening";

const hasNode =
  (...types: string[]) =>
  (example: Example): boolean =>
    types.some((type) => example.types.includes(type));
const isClassic = (example: Example): boolean => /^(ms|pbd|lab)-/.test(example.name);

const shelves: [string, (example: Example) => boolean][] = [
  ["All", () => true],
  ["Cloth", hasNode("cloth")],
  ["Soft bodies", hasNode("soft", "springs")],
  ["Rigid bodies", hasNode("rigid")],
  ["Hair and rope", hasNode("rod")],
  ["Water", hasNode("water")],
  ["Classics", isClassic],
];

const ways = [
  [Shirt, "Dress a character", "Your own character and garment", dressCharacter],
  [FilePlus, "New scene", "An empty canvas", () => closeFor("new", {})],
  [FolderOpen, "Open a file", "A scene or a mesh. You can drop it here too", browseToOpen],
] as const;

function StartScreen({ done }: { done: Done<never> }): ReactNode {
  const { examples } = useTopics((all) => all.catalog);
  const isFresh = useTopics((all) => all.document.isFresh);
  const [shelf, setShelf] = useState(0);
  // However something comes to be opened, this makes way for it.
  useOpening(done);
  const shown = examples
    .filter((example) => shelves[shelf]?.[1](example))
    .toSorted((a, b) => Number(isClassic(a)) - Number(isClassic(b)));
  return (
    <Dialog label="Rumple" className="start" onCancel={done}>
      <p className="faint">
        Cloth, soft bodies, rigid bodies and water, in one world.
        {isInBrowser() && " It all runs in this browser, and nothing is uploaded."}
      </p>
      <div className="cards ways">
        {ways.map(([Icon, title, help, run]) => (
          <button key={title} onClick={() => void run().then((isDone) => isDone && done())}>
            <Icon />
            <b>{title}</b>
            <span>{help}</span>
          </button>
        ))}
      </div>
      <nav>
        <h2>Examples</h2>
        {shelves.map(([name], index) => (
          <button
            key={name}
            className="chip"
            aria-pressed={index === shelf}
            onClick={() => setShelf(index)}
          >
            {name}
          </button>
        ))}
        <LatestTrouble showsEarlier={isFresh} />
      </nav>
      <div className="cards examples">
        {shown.map(({ name, description }) => (
          <button
            key={name}
            title={description}
            onClick={() => void closeFor("openExample", { name })}
          >
            <Thumbnail example={name} />
            <b>{name}</b>
            <span>{description}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

export async function showStartScreen(): Promise<void> {
  await show<never>((done) => <StartScreen done={done} />);
}
