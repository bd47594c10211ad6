import { Paperclip } from "lucide-react";
import { useEffect, useState } from "react";
import { act } from "../api/act";
import { useAsk } from "../api/ask";
import type { Attachment } from "../api/types";
import { Button } from "../ui/Button";

/** It has no type that a browser would run, whatever the file is. A picture is known by its content. */
function addressOf(base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
}

export function Attached({ session, attachment: { id, name } }: { session: string; attachment: Attachment }) {
  const which = { session, attachment: id };
  const base64 = useAsk("attachment_get", /\.(png|jpe?g|gif|webp)$/i.test(name) && which).data?.base64;
  const [picture, setPicture] = useState<string>();
  useEffect(() => {
    const address = base64 && addressOf(base64);
    setPicture(address);
    return () => URL.revokeObjectURL(address ?? "");
  }, [base64]);
  const save = async () => {
    const content = await act("attachment_get", which);
    if (!content) return;
    const link = Object.assign(document.createElement("a"), { href: addressOf(content.base64), download: name });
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
