// Columns of cards that can be dragged between them. Each card's menu does the same from a keyboard.

import {
  DndContext,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  TouchSensor,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import "./board.css";
import { type Entries, Menu } from "./Menu";

export type Card = {
  id: string;
  to: string;
  title: string;
  detail: ReactNode;
  menu: Entries;
  /** What dropping it does, by the id of each column that takes it. */
  moves: Record<string, () => unknown>;
};

export type Column = { id: string; title: string; mark?: ReactNode; empty: string; cards: Card[] };

function Face({ card }: { card: Card }) {
  return (
    <>
      <Link to={card.to} className="card-title" draggable={false}>
        {card.title}
      </Link>
      <div className="card-detail">{card.detail}</div>
    </>
  );
}

function Draggable({ card }: { card: Card }) {
  const { setNodeRef, listeners, isDragging } = useDraggable({
    id: card.id,
    data: card,
    disabled: !Object.keys(card.moves).length,
  });
  return (
    <li className="card with-menu" data-lifted={isDragging || undefined}>
      <div ref={setNodeRef} {...listeners}>
        <Face card={card} />
      </div>
      {card.menu.some(Boolean) && <Menu entries={card.menu} />}
    </li>
  );
}

function Droppable({ column, lifted, tray }: { column: Column; lifted: Card | undefined; tray?: boolean }) {
  const takes = lifted !== undefined && column.id in lifted.moves;
  const { setNodeRef, isOver } = useDroppable({ id: column.id });
  return (
    <section
      ref={setNodeRef}
      className="column"
      aria-label={column.title}
      data-tray={tray}
      data-takes={takes ? (isOver ? "now" : "") : undefined}
    >
      <h2 className="line">
        {column.mark}
        {column.title}
        <span className="muted">{column.cards.length}</span>
      </h2>
      {column.cards.length ? (
        <ul>
          {column.cards.map((card) => (
            <Draggable key={card.id} card={card} />
          ))}
        </ul>
      ) : (
        <p className="muted">{column.empty}</p>
      )}
    </section>
  );
}

/** The `tray` lies above the columns, and holds what isn't on the board. */
export function Board({ columns, tray }: { columns: Column[]; tray?: Column }) {
  const [lifted, setLifted] = useState<Card>();
  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 6 } }),
    useSensor(TouchSensor, { activationConstraint: { delay: 250, tolerance: 8 } }),
  );
  const drop = (column?: string | number) => {
    if (column) lifted?.moves[column]?.();
    setLifted(undefined);
  };
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      onDragStart={({ active }) => setLifted(active.data.current as Card)}
      onDragEnd={({ over }) => drop(over?.id)}
      onDragCancel={() => drop()}
    >
      <div className="board">
        {tray && <Droppable column={tray} lifted={lifted} tray />}
        {columns.map((column) => (
          <Droppable key={column.id} column={column} lifted={lifted} />
        ))}
      </div>
      <DragOverlay dropAnimation={null}>
        {lifted && (
          <div className="card" data-flying inert>
            <Face card={lifted} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
