// A long list that is read from its end. It follows what is added only while the reader is there.

import { ArrowDown } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { Button } from "../ui/Button";
import { t } from "../ui/words";
import "./conversation.css";

const AT_END_WITHIN = 24;
const FETCH_WITHIN = 1200;

export type Place = { index: number; offset: number };

type Props<T> = {
  label: string;
  rows: T[];
  /** The latest change to the rows was at the top. */
  isShifted: boolean;
  /** There are later rows than these. */
  isBehind?: boolean;
  start?: Place | undefined;
  /** With no place, the reader is at the end. */
  onPlace?: (place: Place | undefined) => void;
  onTop: () => void;
  onBottom?: () => void;
  onJump?: () => void;
  children: (row: T) => ReactElement;
};

export function Scroller<T>({
  label,
  rows,
  isShifted,
  isBehind,
  start,
  onPlace,
  onTop,
  onBottom,
  onJump,
  children,
}: Props<T>) {
  const [frame, list] = [useRef<HTMLDivElement>(null), useRef<VirtualizerHandle>(null)];
  const [isAtEnd, setAtEnd] = useState(!start);
  const last = useRef({ top: 0, height: 0, follows: !start });

  const look = (hasResized: boolean) => {
    const [box, handle, was] = [frame.current, list.current, last.current];
    if (!box || !handle) return;
    // The list also moves up when rows above shrink, and that isn't the reader leaving.
    const hasLeft = box.scrollTop < was.top && box.scrollHeight >= was.height;
    if (hasResized && was.follows && !hasLeft) box.scrollTop = box.scrollHeight;
    const { scrollTop: top, scrollHeight: height } = box;
    const below = height - top - box.clientHeight;
    const follows = !isBehind && (below < AT_END_WITHIN || (was.follows && !hasLeft));
    last.current = { top, height, follows };
    setAtEnd(follows);
    const index = handle.findItemIndex(top);
    onPlace?.(follows ? undefined : { index, offset: top - handle.getItemOffset(index) });
    if (top < FETCH_WITHIN) onTop();
    if (below < FETCH_WITHIN) onBottom?.();
  };

  const begin = useEffectEvent(() => {
    list.current?.scrollToIndex(start?.index ?? rows.length - 1, start ? { offset: start.offset } : { align: "end" });
  });
  useLayoutEffect(() => begin(), []);

  const resized = useEffectEvent(() => look(true));
  useEffect(() => {
    const observer = new ResizeObserver(resized);
    for (const box of [frame.current, frame.current?.firstElementChild]) box && observer.observe(box);
    return () => observer.disconnect();
  }, [frame]);

  const jump = () => {
    last.current = { top: 0, height: 0, follows: true };
    look(true);
    onJump?.();
  };

  return (
    <div className="scroller">
      <section ref={frame} aria-label={label} tabIndex={0} onScroll={() => look(false)}>
        <Virtualizer ref={list} data={rows} shift={isShifted} bufferSize={400}>
          {children}
        </Virtualizer>
      </section>
      {!isAtEnd && (
        <Button icon={ArrowDown} onClick={jump}>
          {t("to-latest")}
        </Button>
      )}
    </div>
  );
}
