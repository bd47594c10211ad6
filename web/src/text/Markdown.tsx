// Markdown from a model or a person. HTML in it stays text, and an image is only a link to where it is.

import type { ComponentProps } from "react";
import { memo } from "react";
import { ErrorBoundary } from "react-error-boundary";
import Render, { type ExtraProps } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { Code } from "./Code";
import "./text.css";

/** A longer text would hold up the page while it is parsed, and is shown as it is. */
const PARSED_CHARS_MAX = 100_000;

/** Any other kind of address would lead into the workbench, or run something. */
const outward = (address: string) => (/^(https?:\/\/|mailto:)/i.test(address) ? address : undefined);

function Outward({ href, children }: ComponentProps<"a">) {
  if (!href) return children;
  // A bare address ends at a space, and Chinese puts none after a sentence.
  const [, address, rest] =
    (typeof children === "string" && /^(https?:\/\/.+?)([，。；：！？、）」].*)$/.exec(children)) || [];
  if (address)
    return (
      <>
        <Outward href={address}>{address}</Outward>
        {rest}
      </>
    );
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function Fenced({ node }: ExtraProps) {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  return (
    <Code text={text.replace(/\n$/, "")} language={String(code.properties.className ?? "").replace("language-", "")} />
  );
}

const COMPONENTS: ComponentProps<typeof Render>["components"] = {
  a: Outward,
  img: ({ src, alt }) => <Outward href={src}>{alt || src}</Outward>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre: Fenced,
};

/** Markdown shows no definition, so what is written in one would go unread. */
function showDefinitions(this: unknown) {
  const data = (this as { data: () => { micromarkExtensions: object[] } }).data();
  data.micromarkExtensions.push({ disable: { null: ["definition", "gfmFootnoteDefinition"] } });
}

const Parsed = memo(({ text }: { text: string }) => {
  const plain = <p>{text}</p>;
  if (text.length > PARSED_CHARS_MAX) return plain;
  return (
    <ErrorBoundary fallback={plain}>
      <Render
        remarkPlugins={[remarkGfm, remarkCjkFriendly, showDefinitions]}
        components={COMPONENTS}
        urlTransform={outward}
      >
        {text}
      </Render>
    </ErrorBoundary>
  );
});

/** At blank lines outside code, before lines that aren't indented. */
function blocks(text: string): string[] {
  const found: string[] = [];
  let isInCode = false;
  for (const part of text.split(/(?<=\n\n)(?=\S)/)) {
    found.push((isInCode ? found.pop() : "") + part);
    if ((part.match(/^\s*(```|~~~)/gm)?.length ?? 0) % 2) isInCode = !isInCode;
  }
  return found;
}

/** Of one that is `growing`, only the last block is parsed again. */
export function Markdown({ text, growing }: { text: string; growing?: boolean }) {
  return (
    <div className="markdown">
      {(growing ? blocks(text) : [text]).map((block, place) => (
        <Parsed key={place} text={block} />
      ))}
    </div>
  );
}
