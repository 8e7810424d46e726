import { show, Dialog } from "../widgets/overlays";
import { linkToScene } from "./address";

export async function shareLink(): Promise<void> {
  const link = await linkToScene();
  if (!link) return;
  await show((done) => (
    <Dialog label="A link to this scene" className="link" onCancel={done}>
      <p className="faint">It holds the whole scene as it is now. Nothing has been uploaded.</p>
      <input
        aria-label="Link"
        readOnly
        data-focus
        value={link}
        onFocus={(event) => event.target.select()}
      />
      {isSecureContext && (
        <footer>
          <button
            className="button primary"
            onClick={() => void navigator.clipboard.writeText(link).then(done)}
          >
            Copy
          </button>
        </footer>
      )}
    </Dialog>
  ));
}
