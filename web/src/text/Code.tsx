import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { Suspense, useDeferredValue, useMemo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { later } from "../api/later";
import { CopyButton } from "../ui/marks";

const Coloured = later(async () => {
  const { coloured } = await import("./colours");
  function Coloured({ text, language }: { text: string; language: string }) {
    const settled = useDeferredValue(text, "");
    const shown = useMemo(() => {
      const tree = coloured(settled, language);
      return tree ? toJsxRuntime(tree, { Fragment, jsx, jsxs }) : settled;
    }, [settled, language]);
    return text.startsWith(settled) ? (
      <>
        {shown}
        {text.slice(settled.length)}
      </>
    ) : (
      text
    );
  }
  return { default: Coloured };
});

export function Code({ text, language }: { text: string; language?: string }) {
  return (
    <div className="code">
      <pre tabIndex={0}>
        <Suspense fallback={text}>{language ? <Coloured text={text} language={language} /> : text}</Suspense>
      </pre>
      <CopyButton text={text} />
    </div>
  );
}
