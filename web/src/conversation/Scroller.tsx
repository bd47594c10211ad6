// A long list that is read from its end. It follows what is added only while the reader is there.

import { ArrowDown } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { Button } from "../ui/Button";
import { t } from "../ui/words";
import "./conversation.css";

const AT_END_WITHIN = 24;
const FETCH_WITHIN = 1200;
/** For so long after a wheel, a touch, a press or a key, scrolling is the reader's own. */
const HANDLED_MILLIS = 1500;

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
  const last = useRef({ top: 0, follows: !start });
  const handledUntil = useRef(0);
  const handle = () => {
    handledUntil.current = performance.now() + HANDLED_MILLIS;
  };

  const look = (hasResized: boolean) => {
    const [box, items, was] = [frame.current, list.current, last.current];
    if (!box || !items) return;
    // The list also moves up by itself, as rows are measured, and that isn't the reader leaving.
    const isHandled = performance.now() < handledUntil.current;
    const hasLeft = isHandled && box.scrollTop < was.top;
    if (was.follows && !hasLeft && (hasResized || !isHandled)) box.scrollTop = box.scrollHeight;
    const top = box.scrollTop;
    const below = box.scrollHeight - top - box.clientHeight;
    const follows = !isBehind && (below < AT_END_WITHIN || (was.follows && !hasLeft));
    last.current = { top, follows };
    setAtEnd(follows);
    const index = items.findItemIndex(top);
    onPlace?.(follows ? undefined : { index, offset: top - items.getItemOffset(index) });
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
    last.current = { top: 0, follows: true };
    handledUntil.current = 0;
    look(true);
    onJump?.();
  };

  return (
    <div className="scroller">
      <section
        ref={frame}
        aria-label={label}
        tabIndex={0}
        onScroll={() => look(false)}
        onWheel={handle}
        onTouchMove={handle}
        onPointerDown={handle}
        onKeyDown={handle}
        onFocus={handle}
      >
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
