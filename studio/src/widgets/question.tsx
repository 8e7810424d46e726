import { Dialog, show } from "./overlays";

/** Answers with the label of a button. Enter presses the first, and D the one called Discard. */
export function askUser<Label extends string>(
  title: string,
  text: string,
  labels: Label[],
): Promise<Label | undefined> {
  return show<Label>((done) => (
    <Dialog
      label={title}
      className="question"
      onCancel={done}
      onKey={(key) => {
        const discard = labels.find((label) => label === "Discard");
        if (key.toLowerCase() === "d" && discard) done(discard);
      }}
    >
      <p>{text}</p>
      <footer>
        {labels.map((label, index) => (
          <button
            key={label}
            className={index === 0 ? "button primary" : "button"}
            data-focus={index === 0 || undefined}
            onClick={() => done(label)}
          >
            {label}
          </button>
        ))}
      </footer>
    </Dialog>
  ));
}
