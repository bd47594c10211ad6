// The part of a session's log that the page holds: consecutive lines, with no gap and no repeat.

import { useEffect, useSyncExternalStore } from "react";
import { failureOf } from "../api/act";
import { call, type Frame, LOST, stream, useLink } from "../api/socket";
import type { Failure, Line, LineKind, SessionView } from "../api/types";
import { useIsVisible } from "../ui/sight";

const PAGE = 100;
/** Further from the end than this, lines are fetched as the reader comes to them. */
const FOLLOWED_WITHIN = 500;
/** A reader at the end has no use for more. */
const LINES_MAX = 3000;
const TRANSCRIPTS_MAX = 20;

export type Held = {
  session?: SessionView | undefined;
  lines: Line[];
  /** The line that is being written. */
  growing?: { kind: LineKind; text: string } | undefined;
  /** There are later lines than these. */
  isBehind: boolean;
  /** The latest change was at the top. */
  isShifted: boolean;
  /** Changes when the lines are others altogether. */
  epoch: number;
  failure?: Failure | undefined;
};

export class Transcript {
  /** The line at the top of the view, and how far into it. Without one, the reader is at the end. */
  place: { seq: number; offset: number } | undefined;
  readonly unfolded = new Map<number, boolean>();
  private held: Held = { lines: [], isBehind: false, isShifted: false, epoch: 0 };
  private readonly listeners = new Set<() => void>();
  private frames: Frame[] = [];
  /** The lines from here on may yet be taken back. */
  private stored = Number.POSITIVE_INFINITY;
  private unfollow: (() => void) | undefined;
  /** Changes whenever what is being fetched is no longer wanted. */
  private round = 0;
  private isPaging = false;
  private isShown = false;

  constructor(readonly id: string) {}

  readonly snapshot = () => this.held;

  readonly lastSaid = () => this.held.lines.findLast(({ from }) => from === "me")?.text;

  readonly subscribe = (listen: () => void) => {
    this.listeners.add(listen);
    return () => this.listeners.delete(listen);
  };

  /** It follows its session only while it is shown. */
  show(isShown: boolean): void {
    this.isShown = isShown;
    this.follow();
  }

  settle(place: Transcript["place"]): void {
    const hasChanged = Boolean(place) !== Boolean(this.place);
    this.place = place;
    if (hasChanged) for (const listen of this.listeners) listen();
  }

  toEnd(): void {
    if (this.place) this.begin(undefined);
  }

  private stop(): void {
    this.round += 1;
    this.unfollow?.();
    this.unfollow = undefined;
    this.takeFrames();
  }

  /** From the lines that it has, or from those around `place` if it has none. */
  private async follow(): Promise<void> {
    this.stop();
    if (!this.isShown) return;
    const last = this.held.lines.at(-1);
    let from = last ? Math.min(last.seq + 1, this.stored) : this.place && Math.max(this.place.seq - PAGE / 2, 0);
    if (from !== undefined) {
      const end = await this.fetch({ limit: 1, clip: 1 });
      if (!end) return;
      if ((end[0]?.seq ?? 0) - from > FOLLOWED_WITHIN || !last) {
        if (!this.place) return this.begin(undefined);
        const page = await this.fetch({ from, limit: PAGE });
        if (!page) return;
        this.change({ lines: joined(this.held.lines, page) });
        this.stored = from += page.length;
      }
      this.change({ isBehind: (end[0]?.seq ?? 0) - from > FOLLOWED_WITHIN, growing: undefined });
    }
    const range = this.held.isBehind ? { last: 0 } : from === undefined ? { last: PAGE } : { from };
    this.unfollow = stream("session_follow", { session: this.id, ...range }, (frame) => {
      if (this.frames.push(frame) === 1) requestAnimationFrame(() => this.takeFrames());
    });
  }

  /** Forgets its lines, and starts at this one or at the end. */
  begin(seq: number | undefined): Promise<void> {
    this.stop();
    this.place = seq === undefined ? undefined : { seq, offset: 0 };
    this.stored = Number.POSITIVE_INFINITY;
    this.change({ lines: [], growing: undefined, isBehind: false, epoch: this.held.epoch + 1 });
    return this.follow();
  }

  async earlier(): Promise<void> {
    const before = this.held.lines[0]?.seq;
    if (!before || this.isPaging) return;
    this.isPaging = true;
    const page = await this.fetch({ before, limit: PAGE });
    this.isPaging = false;
    if (page?.length && this.held.lines[0]?.seq === before)
      this.change({ lines: [...page, ...this.held.lines], isShifted: true });
  }

  async later(): Promise<void> {
    if (!this.held.isBehind || this.isPaging) return;
    this.isPaging = true;
    await this.follow();
    this.isPaging = false;
  }

  private async fetch(range: { from?: number; before?: number; limit: number; clip?: number }) {
    const round = this.round;
    const page = await call("session_log", { session: this.id, ...range }, { unattended: true }).catch((error) => {
      if (round === this.round) this.fail(failureOf(error));
    });
    return round === this.round && page ? page : undefined;
  }

  /** Once for each frame of the screen, however many the node has sent. */
  private takeFrames(): void {
    const frames = this.frames.splice(0);
    if (!frames.length) return;
    let { session, growing, lines, epoch } = this.held;
    const fresh: Line[] = [];
    for (const { updates = [], stored } of frames) {
      for (const update of updates) {
        if (update.type === "session") [session, growing] = [update, update.state === "working" ? growing : undefined];
        else if (this.held.isBehind) continue;
        else if (update.type === "line") {
          fresh.push(update);
          growing = undefined;
        } else if (update.type === "delta") {
          growing = { kind: update.kind, text: (growing?.kind === update.kind ? growing.text : "") + update.text };
        } else lines = joined(lines, fresh.splice(0)).filter(({ seq }) => seq < update.seq);
      }
      if (stored !== undefined && !this.held.isBehind) this.stored = stored;
    }
    lines = joined(lines, fresh);
    if (lines.length > LINES_MAX && !this.place) [lines, epoch] = [lines.slice(-2 * PAGE), epoch + 1];
    this.change({ ...(session && { session }), lines, growing, epoch, failure: undefined });
    const error = frames.at(-1)?.error;
    if (error) this.fail(error);
    // A reader who stays behind a flood is no reason to hold all of it.
    else if (this.unfollow && fresh.length && this.place && (lines.at(-1)?.seq ?? 0) - this.place.seq > LINES_MAX) {
      this.change({ isBehind: true, growing: undefined });
    }
  }

  private fail(failure: Failure): void {
    if (failure.code !== LOST) this.change({ failure, session: undefined, lines: [] });
  }

  private change(patch: Partial<Held>): void {
    this.held = { ...this.held, isShifted: false, ...patch };
    for (const listen of this.listeners) listen();
  }
}

/** Lines that come again take the place of those that were held. */
function joined(held: Line[], fresh: Line[]): Line[] {
  const from = fresh[0]?.seq;
  return from === undefined ? held : [...held.slice(0, Math.max(from - (held[0]?.seq ?? 0), 0)), ...fresh];
}

const transcripts = new Map<string, Transcript>();

/** The latest few are kept, so that a reader who comes back is where they were. */
export function transcriptOf(id: string): Transcript {
  const transcript = transcripts.get(id) ?? new Transcript(id);
  transcripts.delete(id);
  transcripts.set(id, transcript);
  for (const stale of [...transcripts.keys()].slice(0, -TRANSCRIPTS_MAX)) transcripts.delete(stale);
  return transcript;
}

/** Follows only while the page can be seen, since the node sends no notification about a session that is followed. */
export function useFollowing(transcript: Transcript, sought: number | undefined): void {
  const [isUp, isVisible] = [useLink().state === "up", useIsVisible()];
  useEffect(() => {
    if (sought !== undefined) transcript.begin(sought);
  }, [transcript, sought]);
  useEffect(() => {
    transcript.show(isUp && isVisible);
    return () => transcript.show(false);
  }, [transcript, isUp, isVisible]);
}

export function useHeld<T>(transcript: Transcript, pick: (held: Held) => T): T {
  return useSyncExternalStore(transcript.subscribe, () => pick(transcript.snapshot()));
}
