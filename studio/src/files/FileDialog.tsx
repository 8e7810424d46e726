// Browses the engine's folders, since a browser's own dialog tells a page no path.
import "./files.css";

import { CornerLeftUp, File, Folder, House, Trash2, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Found } from "../engine/commands";
import { ask, isInBrowser, topics } from "../engine/engine";
import type { Listed } from "../engine/topics";
import { IconButton } from "../widgets/IconButton";
import { Dialog, type Done, show } from "../widgets/overlays";
import { askUser } from "../widgets/question";
import { keepFiles } from "./dropped";

export interface FileQuestion {
  title: string;
  verb: string;
  listed: Listed;
  note?: string;
  /** For a file that is to be written: the name that it is offered. */
  name?: string;
}

interface Props extends FileQuestion {
  start: Found;
  done: Done<string>;
}

/** Where the last file was chosen to be read. */
let lastFolder: string | undefined;

/** Each folder on the way is a button. */
function Trail({ path, onGo }: { path: string; onGo: (folder: string) => void }): ReactNode {
  const steps = path.split("/").filter(Boolean);
  return (
    <nav className="faint path">
      {isInBrowser() ? (
        "Kept in this browser:"
      ) : (
        <IconButton icon={House} label="Home" onClick={() => onGo("~")} />
      )}
      {steps.map((step, k) => (
        <button key={k} onClick={() => onGo(`/${steps.slice(0, k + 1).join("/")}`)}>
          /{step}
        </button>
      ))}
    </nav>
  );
}

function FileDialog({ title, verb, listed, note, name: offered, start, done }: Props): ReactNode {
  const [folder, setFolder] = useState(start);
  const [name, setName] = useState(offered ?? "");
  const [complaint, setComplaint] = useState("");
  const [toReplace, setToReplace] = useState("");

  const look = (at: string): Promise<Found | undefined> =>
    ask("look", { folder: folder.path, name: at, listed });
  const complain = (): void => setComplaint(topics().messages.at(-1)?.text ?? "");

  async function bring(files: DataTransfer | FileList): Promise<void> {
    const [first] = await keepFiles(files);
    if (first === undefined) complain();
    else done(first);
  }

  async function remove(own: string): Promise<void> {
    const text = `This browser's copy of ${own} will be gone for good.`;
    if ((await askUser("Delete it?", text, ["Cancel", "Delete"])) !== "Delete") return;
    if ((await ask("delete", { path: `${folder.path}/${own}` })) === undefined) complain();
    setFolder((await look("")) ?? folder);
  }

  async function accept(typed: string): Promise<void> {
    let found = await look(typed);
    if (found?.entries) {
      setFolder(found);
      setName(offered ?? "");
      setComplaint("");
      return;
    }
    if (offered && !/\.[^./]+$/.test(typed))
      found = await look(typed + offered.slice(offered.lastIndexOf(".")));
    if (!found) {
      complain();
    } else if (offered && found.exists && found.path !== toReplace) {
      setToReplace(found.path);
      setComplaint(`${found.path} exists. Press again to replace it`);
    } else if (!offered && !found.exists && !typed.includes("#")) {
      setComplaint(`There is no file ${found.path}`);
    } else {
      done(found.path);
    }
  }

  return (
    <Dialog label={title} className="files" onCancel={done}>
      {isInBrowser() && !offered && (
        <label className="button primary bring">
          <Upload />
          From this computer…
          <input
            type="file"
            multiple
            onChange={({ target }) => void (target.files && bring(target.files))}
          />
        </label>
      )}
      <Trail path={folder.path} onGo={(path) => void accept(path)} />
      <div
        className="entries"
        key={folder.path}
        onDrop={(event) => {
          event.preventDefault();
          if (!offered) void bring(event.dataTransfer);
        }}
      >
        {[...(folder.isTop ? [] : [{ name: "..", isFolder: true }]), ...(folder.entries ?? [])].map(
          (entry) => (
            <div key={entry.name}>
              <button
                aria-pressed={entry.name === name}
                onClick={() => (entry.isFolder ? void accept(entry.name) : setName(entry.name))}
                onDoubleClick={() => {
                  if (!entry.isFolder) void accept(entry.name);
                }}
              >
                {entry.name === ".." ? <CornerLeftUp /> : entry.isFolder ? <Folder /> : <File />}
                {entry.name}
              </button>
              {isInBrowser() && entry.name !== ".." && (
                <IconButton
                  icon={Trash2}
                  label={`Delete ${entry.name}`}
                  onClick={() => void remove(entry.name)}
                />
              )}
            </div>
          ),
        )}
        {!offered && folder.entries?.length === 0 && (
          <p className="faint">Nothing here can be opened. You can drop files here.</p>
        )}
      </div>
      <p className={complaint ? "trouble" : "faint"}>{complaint || note}</p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void accept(name);
        }}
      >
        <input
          aria-label="File name"
          placeholder="A name, or a whole path"
          spellCheck={false}
          data-focus
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setName(event.target.value)}
        />
        <button className="button primary">{verb}</button>
      </form>
    </Dialog>
  );
}

/** Answers with a whole path. */
export async function chooseFile(question: FileQuestion): Promise<string | undefined> {
  const folder = question.name ? undefined : lastFolder;
  const start = await ask("look", { folder, name: "", listed: question.listed });
  if (!start) return undefined;
  const path = await show<string>((done) => <FileDialog {...question} start={start} done={done} />);
  if (path && !question.name) lastFolder = path.slice(0, path.lastIndexOf("/") + 1);
  return path;
}
