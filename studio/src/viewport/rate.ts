import { send, topics, useTopics } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { usePage } from "../shell/page";

/** Counts the pictures in each second, for the status line and a jello world's F key. */
export class RateMeter {
  /** ms. Nothing while it is paused. */
  private since: number | undefined;
  private pictures = 0;

  constructor() {
    useTopics.subscribe(({ time }) => {
      if (!time.isPlaying) this.since = undefined;
    });
  }

  count(size: Pair): void {
    if (!topics().time.isPlaying) return;
    const now = performance.now();
    if (this.since === undefined) [this.since, this.pictures] = [now, -1];
    ++this.pictures;
    if (now - this.since < 1000) return;
    const rate = (1000 * this.pictures) / (now - this.since);
    [this.since, this.pictures] = [now, 0];
    usePage.setState({ rate });
    if (usePage.getState().printsRate) send("printRate", { size, rate });
  }
}
