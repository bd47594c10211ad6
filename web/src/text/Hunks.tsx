import { type ReactNode, useMemo } from "react";
import {
  type ChangeData,
  Decoration,
  Diff,
  Hunk,
  type HunkData,
  markEdits,
  type TokenizeOptions,
  tokenize,
} from "react-diff-view";
import "react-diff-view/style/index.css";
import { coloured } from "./colours";
import "./hunks.css";

/** A longer change is shown without colours. */
const COLOURED_LINES_MAX = 1000;

/** `tokenize` puts each line at its number, so the hunks of a long file lie among many empty lines. */
function tokens(hunks: HunkData[], path: string) {
  if (hunks.reduce((lines, hunk) => lines + hunk.changes.length, 0) > COLOURED_LINES_MAX) return null;
  const highlight = (value: string, language: string) =>
    coloured(value, language)?.children ?? [{ type: "text", value }];
  const options = {
    highlight: true,
    refractor: { highlight },
    language: path.split(".").at(-1),
    enhancers: [markEdits(hunks, { type: "line" })],
  };
  return tokenize(hunks, options as TokenizeOptions);
}

type Props = {
  hunks: HunkData[];
  path: string;
  split?: boolean;
  /** Without it, lines have no numbers, as those of an edit may not be the file's. */
  numbered?: (change: ChangeData, number: ReactNode) => ReactNode;
};

export function Hunks({ hunks, path, split, numbered }: Props) {
  return (
    <Diff
      viewType={split ? "split" : "unified"}
      diffType="modify"
      hunks={hunks}
      tokens={useMemo(() => tokens(hunks, path), [hunks, path])}
      gutterType={numbered ? "default" : "none"}
      renderGutter={({ change, renderDefault }) => renderDefault() && numbered?.(change, renderDefault())}
    >
      {(all) =>
        all.flatMap((hunk, place) => [
          ...(place ? [<Decoration key={`before ${hunk.content}`}>⋯</Decoration>] : []),
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}
