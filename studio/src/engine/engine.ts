// The page's end of the protocol. The page holds no work of its own: it shows the engine's topics,
// and sends it commands.
import { create } from "zustand";

import type { Answer, Commands } from "./commands";
import { pack, Packet } from "./packet";
import type { Picture } from "./picture";
import type { Topics } from "./topics";

interface Channel {
  send(packet: ArrayBuffer): void;
  close(): void;
}

/** A way to an engine. `lose` is called if that goes away, with the reason if it is known. */
export type Link = (
  receive: (packet: ArrayBuffer) => void,
  lose: (reason?: string) => void,
) => Channel;

export type Standing = "connecting" | "connected" | "replaced" | "ended" | "lost" | "unable";

type News =
  | { farewell: "replaced" | "ended" }
  | {
      topics: Partial<Topics>;
      answers: { id: number; isDone: boolean; value: unknown }[];
      picture: Picture | null;
    };

export const useStanding = create<Standing>(() => "connecting");

/** The first packet has them all, and nothing reads them before it. */
export const useTopics = create(() => ({}) as Topics);

export const topics = useTopics.getState;

/** Whether the engine is the page's own worker, which has no disk. */
export function isInBrowser(): boolean {
  return topics().catalog.downloads !== null;
}

/** Why the engine was lost, if that is known. */
export let lossReason: string | undefined;

let channel: Channel | undefined;
let lastId = 0;
let selectionsUnderWay = 0;
let showPicture: ((picture: Picture, packet: Packet) => void) | undefined;
const waiting = new Map<number, (value: unknown) => void>();

function receive(bytes: ArrayBuffer): void {
  const packet = new Packet(bytes);
  const news = packet.head as News;
  if ("farewell" in news) {
    useStanding.setState(news.farewell);
    channel?.close();
    return;
  }
  for (const { id, isDone, value } of news.answers) {
    waiting.get(id)?.(isDone ? value : undefined);
    waiting.delete(id);
  }
  if (selectionsUnderWay > 0) delete news.topics.selected;
  useTopics.setState(news.topics);
  useStanding.setState("connected");
  if (news.picture) showPicture?.(news.picture, packet);
}

export function connect(link: Link, onPicture: typeof showPicture): void {
  showPicture = onPicture;
  channel = link(receive, (reason) => {
    lossReason = reason;
    useStanding.setState((was) => (was === "replaced" || was === "ended" ? was : "lost"));
  });
}

type Arguments<Name extends keyof Commands> = object extends Commands[Name]
  ? [members?: Commands[Name]]
  : [members: Commands[Name], body?: Uint8Array[]];

function post(head: object, body?: Uint8Array[], onAnswer?: (value: unknown) => void): void {
  if (useStanding.getState() !== "connected") return;
  if (onAnswer) waiting.set(++lastId, onAnswer);
  channel?.send(pack(onAnswer ? { ...head, id: lastId } : head, body));
}

/** If it fails, the engine says why in its messages. */
export function send<Name extends keyof Commands>(
  name: Name,
  ...[members, body]: Arguments<Name>
): void {
  post({ ...members, do: name }, body);
}

/** The same, with its answer, which is undefined if it failed. The topics are up to date by then. */
export function ask<Name extends keyof Commands>(
  name: Name,
  ...[members, body]: Arguments<Name>
): Promise<Answer<Name> | undefined> {
  return new Promise((resolve) => {
    post({ ...members, do: name }, body, resolve as (value: unknown) => void);
  });
}

/** The page shows it at once, and takes no older selection from the engine meanwhile. */
export function select(nodes: string[]): void {
  useTopics.setState({ selected: nodes });
  ++selectionsUnderWay;
  post({ do: "select", nodes }, undefined, () => --selectionsUnderWay);
}
