import type { Family, NodeType } from "../engine/topics";

export const familyTitles: Record<Family, string> = {
  geometry: "Geometry",
  modifier: "Modify",
  body: "Bodies",
  influence: "Forces and joints",
  simulation: "Simulation",
  look: "Look",
};

export interface Match {
  type: NodeType;
  /** The other program's word that it was found by. */
  word?: string;
}

/** So that "soft body", "SoftBody" and "soft_body" are one word. */
function plain(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, "");
}

/** By family; or in a search, the best first: by name, by another program's word, and by help. */
export function findTypes(types: NodeType[], search: string): Match[] {
  const wanted = plain(search);
  const families = Object.keys(familyTitles);
  const ranked = types.map((type) => {
    const name = plain(type.name);
    const words = type.otherWords.split(",");
    const exact = words.find((word) => plain(word) === wanted);
    const word = exact ?? words.find((other) => plain(other).startsWith(wanted));
    const rank = [
      wanted === "" || name === wanted,
      name.startsWith(wanted),
      exact,
      word,
      name.includes(wanted),
      type.help.toLowerCase().includes(search.trim().toLowerCase()),
    ].findIndex(Boolean);
    return { type, rank, word: rank === 2 || rank === 3 ? word : undefined };
  });
  return ranked
    .filter(({ rank }) => rank >= 0)
    .sort(
      (a, b) =>
        a.rank - b.rank || families.indexOf(a.type.family) - families.indexOf(b.type.family),
    );
}
