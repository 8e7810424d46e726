import type { ReactNode } from "react";

import { useTopics } from "../engine/engine";
import type { Topics } from "../engine/topics";

type Figure = Exclude<keyof Topics["plots"], "first" | "last">;

function short(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return value.toExponential(1);
  return size >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

function Playhead({ first, span }: { first: number; span: number }): ReactNode {
  const x = useTopics(({ time }) => ((time.shown ?? 0) - first) / span);
  return <i style={{ left: `${100 * Math.min(x, 1)}%` }} />;
}

function Reading({ figure }: { figure: Figure }): ReactNode {
  return useTopics(({ plots, time }) => {
    const value = plots[figure][(time.shown ?? 0) - plots.first] ?? plots[figure].at(-1);
    return short(value ?? 0);
  });
}

/** A series with no label shows its value at the playhead. */
function Plot({ title, series }: { title: string; series: [Figure, string?][] }): ReactNode {
  const plots = useTopics((all) => all.plots);
  const values = series.flatMap(([figure]) => plots[figure]).map((value) => value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  // Less than this is only rounding.
  const varies = high - low > 1e-9;
  const span = plots.last - plots.first;
  const height = (value: number | null): string =>
    (varies ? (high - (value ?? 0)) / (high - low) : 1).toFixed(3);
  return (
    <figure>
      <figcaption>
        {title}
        {series.map(([figure, label]) => (
          <span key={figure} className={figure}>
            {label ?? <Reading figure={figure} />}
          </span>
        ))}
      </figcaption>
      <div>
        <svg viewBox={`0 0 ${span} 1`} preserveAspectRatio="none">
          {series.map(([figure]) => (
            <polyline
              key={figure}
              className={figure}
              points={plots[figure].map((value, index) => `${index},${height(value)}`).join(" ")}
            />
          ))}
        </svg>
        <Playhead first={plots.first} span={span} />
        <small>{varies && short(high)}</small>
        <small>{varies && short(low)}</small>
      </div>
    </figure>
  );
}

export function Plots(): ReactNode {
  return (
    <section className="plots" aria-label="Plots">
      <Plot
        title="Energy, J"
        series={[
          ["kinetic", "kinetic"],
          ["potential", "Δ potential"],
          ["elastic", "elastic"],
        ]}
      />
      <Plot title="Contacts" series={[["contacts"]]} />
      <Plot title="Solve time, ms" series={[["solveMs"]]} />
    </section>
  );
}
