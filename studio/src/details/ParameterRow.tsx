import { Brush, Diamond, EllipsisVertical, RotateCcw } from "lucide-react";
import { Fragment, type ReactNode } from "react";

import type { Field } from "../engine/commands";
import { ask, send, useTopics } from "../engine/engine";
import type { Form, Listed, Pair, Picked, Row, Widget } from "../engine/topics";
import { chooseFile } from "../files/FileDialog";
import { Choice, NumberField, TextField } from "../widgets/fields";
import { IconButton } from "../widgets/IconButton";
import { below, type MenuItem, openMenu } from "../widgets/menu";

const formLabels: Record<Form, string> = {
  initial: "Back to the default",
  one: "One number for all",
  each: "A number for each",
  no_keys: "Remove all keys",
  formula: "A formula of the time t",
  attribute: "Painted by an attribute",
};

const pickLabels = { points: "Pick", seams: "Sew", dabs: "Paint" };

function WidgetOf({ field, widget }: { field: Field; widget: Widget }): ReactNode {
  const label = field.parameter;
  const enter = (text: string, dragging?: boolean, index?: number): void =>
    send("enter", { ...field, text, dragging, index });
  const type = async (text: string, index?: number): Promise<boolean> =>
    (await ask("enter", { ...field, text, index })) ?? false;
  const labelOf = (index: number, all: unknown[]): string =>
    all.length > 1 ? `${label} ${index + 1}` : label;
  switch (widget.kind) {
    case "numbers":
      return widget.values.map((value, index, all) => (
        <Fragment key={index}>
          {widget.isPainted && 2 * index === all.length && (
            <i className="faint" title="From where there is no paint, to where it is full">
              to
            </i>
          )}
          <NumberField
            {...widget}
            label={labelOf(index, all)}
            value={value}
            onEnter={(text, dragging) => enter(text, dragging, index)}
          />
        </Fragment>
      ));
    case "formulas":
      return (
        <div className="formulas">
          {widget.texts.map((text, index, all) => (
            <Fragment key={index}>
              <i className="faint">=</i>
              <TextField
                aria-label={labelOf(index, all)}
                value={text}
                onEnter={(typed) => type(typed, index)}
              />
            </Fragment>
          ))}
        </div>
      );
    case "text":
      return (
        <TextField
          aria-label={label}
          value={widget.text}
          summary={widget.summary}
          placeholder={widget.hint}
          onEnter={type}
        />
      );
    case "data":
      return <span className="faint">{widget.text}</span>;
    case "color":
      return (
        <>
          <input
            type="color"
            aria-label={`${label} swatch`}
            value={widget.code || "#808080"}
            onChange={(event) => enter(event.target.value, true)}
            onBlur={() => send("endGesture")}
          />
          <TextField
            aria-label={label}
            value={widget.code}
            placeholder="automatic"
            onEnter={enter}
          />
        </>
      );
    case "flag":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={widget.isOn}
          onChange={(event) => enter(String(event.target.checked))}
        />
      );
    case "choice": {
      const choices = widget.choices.map((choice): [string, string] => [choice, choice]);
      if (widget.unset) choices.unshift(["", widget.unset]);
      return <Choice label={label} value={widget.chosen} choices={choices} onChoose={enter} />;
    }
  }
}

async function browse(field: Field, listed: Listed): Promise<void> {
  const note =
    listed === "meshes" ? "A run of # in the name stands for the numbers of a sequence" : "";
  const path = await chooseFile({ title: "Choose a file", verb: "Choose", listed, note });
  if (path) send("chooseFile", { ...field, path });
}

function fineUnit(unit: string): string {
  return unit
    .replaceAll("^2", "²")
    .replaceAll("^3", "³")
    .replaceAll("*", "·")
    .replace("degrees", "°");
}

export function PickButton({
  field,
  picks,
  isNamed,
}: {
  field: Field;
  picks: Picked;
  isNamed?: boolean;
}): ReactNode {
  const isPicked = useTopics(
    ({ picking }) => picking?.node === field.node && picking.parameter === field.parameter,
  );
  return (
    <button
      className="button"
      aria-pressed={isPicked}
      onClick={() => (isPicked ? send("endPicking") : send("beginPicking", field))}
    >
      {pickLabels[picks]} {isNamed && (field.parameter === "select" ? picks : field.parameter)}
    </button>
  );
}

export function ParameterRow({
  node,
  row,
  hasFullName,
}: {
  node: string;
  row: Row;
  hasFullName: boolean;
}): ReactNode {
  const field = { node, parameter: row.name };
  const { browses, offers, picks, key } = row;
  const forms: MenuItem[] = (row.forms ?? []).map((form) => ({
    label: formLabels[form],
    run: () => send("reform", { ...field, form }),
  }));
  const openForms = (at: Pair): void => {
    if (forms.length > 0) openMenu(`Forms of ${row.name}`, forms, at);
  };
  const parts = row.name.split(".");
  return (
    <div
      className="row"
      onContextMenu={(event) => {
        event.preventDefault();
        openForms([event.clientX, event.clientY]);
      }}
    >
      <label
        className={row.isGiven ? "given" : ""}
        title={`${row.name}: ${row.help}`}
        style={{ paddingLeft: hasFullName || !node ? 0 : `${parts.length - 1}em` }}
      >
        {hasFullName ? row.name : parts.at(-1)}
      </label>
      <span className="value">
        <WidgetOf field={field} widget={row.widget} />
        {browses && (
          <button className="button" onClick={() => void browse(field, browses)}>
            Browse
          </button>
        )}
        {offers && (
          <button
            className="button"
            aria-label={`Choose ${row.name}`}
            onClick={(event) => {
              const items = offers.map((text) => ({
                label: text,
                isOn: row.widget.kind === "text" && row.widget.text === text,
                run: () => send("enter", { ...field, text }),
              }));
              openMenu(row.name, items, below(event.currentTarget));
            }}
          >
            Choose
          </button>
        )}
        {picks && <PickButton field={field} picks={picks} />}
      </span>
      <span className="unit faint">{fineUnit(row.unit)}</span>
      <span className="buttons">
        {row.isPaintable && (
          <IconButton
            icon={Brush}
            className="paint"
            label={`Paint ${row.name}`}
            onClick={() => send("beginPainting", field)}
          />
        )}
        {key && (
          <IconButton
            icon={Diamond}
            className={`key ${key}`}
            label={`${key === "here" ? "Remove the" : "Set a"} key on ${row.name} at this frame`}
            onClick={() => send("reform", { ...field, form: "key" })}
          />
        )}
        {forms.length > 1 || !row.isGiven ? (
          forms.length > 0 && (
            <IconButton
              icon={EllipsisVertical}
              label={`Other forms of ${row.name}`}
              onClick={(event) => openForms(below(event.currentTarget))}
            />
          )
        ) : (
          <IconButton
            icon={RotateCcw}
            label={`Reset ${row.name}`}
            onClick={() => forms[0]?.run()}
          />
        )}
      </span>
    </div>
  );
}
