import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { useDeferredValue, useMemo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { coloured } from "./colours";

/** The colours come a moment after the text, and so never hold it up. */
export default function Coloured({ text, language }: { text: string; language: string }) {
  const settled = useDeferredValue(text, "");
  const shown = useMemo(() => {
    const tree = coloured(settled, language);
    return tree ? toJsxRuntime(tree, { Fragment, jsx, jsxs }) : settled;
  }, [settled, language]);
  if (!text.startsWith(settled)) return text;
  return (
    <>
      {shown}
      {text.slice(settled.length)}
    </>
  );
}
