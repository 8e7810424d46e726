import { Download } from "lucide-react";
import { type ReactNode, useEffect } from "react";

import { menus } from "../actions/action";
import { actionsInForce } from "../actions/actions";
import { showKeyList } from "../actions/KeyList";
import { useTopics } from "../engine/engine";
import { exportShot } from "../files/ExportDialog";
import { showStartScreen } from "../files/StartScreen";
import { below, openMenu } from "../widgets/menu";

export function MenuBar(): ReactNode {
  const { name, isUnsaved, controls, heritage } = useTopics((all) => all.document);
  const isRecording = useTopics((all) => all.recording !== null);
  const title = name + (isUnsaved ? "*" : "");
  useEffect(() => {
    document.title = `${title}${isRecording ? " (recording)" : ""} - Rumple`;
  }, [title, isRecording]);
  const hasOwnKeys = controls.length > 0 || heritage !== "none";
  return (
    <header className="menu-bar">
      <nav>
        <button className="brand" title="The start screen" onClick={() => void showStartScreen()}>
          <svg viewBox="0 0 16 16">
            <path d="M1 3c4-4 9 4 14 0v10c-5 4-10-4-14 0z" />
          </svg>
          Rumple
        </button>
        {menus
          .filter((menu) => menu !== "Scene" || hasOwnKeys)
          .map((menu) => (
            <button
              key={menu}
              onClick={(event) => {
                const items = actionsInForce().filter((action) => action.menu === menu);
                openMenu(menu, items, below(event.currentTarget));
              }}
            >
              {menu}
            </button>
          ))}
        <button onClick={() => void showKeyList(actionsInForce())}>Keys</button>
      </nav>
      <span className="faint">{title}</span>
      <button className="button" onClick={() => void exportShot()}>
        <Download />
        Export
      </button>
    </header>
  );
}
