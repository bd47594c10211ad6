import { Paperclip } from "lucide-react";
import { useEffect, useState } from "react";
import { act } from "../api/act";
import { useAsk } from "../api/ask";
import type { Attachment } from "../api/types";
import { Button } from "../ui/Button";

/** It has no type that a browser would run, whatever the file is. A picture is known by its content. */
function asFile(name: string, base64: string): File {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new File([bytes], name, { type: "application/octet-stream" });
}

export async function fileOf(session: string, { id, name }: Attachment): Promise<File | undefined> {
  const content = await act("attachment_get", { session, attachment: id });
  return content && asFile(name, content.base64);
}

export function Attached({ session, attachment }: { session: string; attachment: Attachment }) {
  const { id, name } = attachment;
  const base64 = useAsk("attachment_get", /\.(png|jpe?g|gif|webp)$/i.test(name) && { session, attachment: id }).data
    ?.base64;
  const [picture, setPicture] = useState<string>();
  useEffect(() => {
    const address = base64 && URL.createObjectURL(asFile("", base64));
    setPicture(address);
    return () => URL.revokeObjectURL(address ?? "");
  }, [base64]);
  const save = async () => {
    const file = await fileOf(session, attachment);
    if (!file) return;
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  };
  return (
    <div className="attached">
      {picture && <img src={picture} alt="" />}
      <Button icon={Paperclip} onClick={save}>
        <span className="cut">{name}</span>
      </Button>
    </div>
  );
}
