import { later } from "../api/later";
import { CopyButton } from "../ui/marks";

const Coloured = later(
  () => import("./Coloured"),
  ({ text }) => text,
);

export function Code({ text, language }: { text: string; language?: string }) {
  return (
    <div className="code">
      <pre tabIndex={0}>{language ? <Coloured text={text} language={language} /> : text}</pre>
      <CopyButton text={text} />
    </div>
  );
}
