import { attempt } from "../api/act";
import { call, Refusal } from "../api/socket";
import type { Letter } from "../conversation/Composer";
import { t } from "../ui/words";

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** No request has room for more, so the node would never get to give its own, lower limit. */
const CARRIED_MIB_MAX = 23;

async function upload(session: string, file: File): Promise<string> {
  const { name, size } = file;
  if (size > CARRIED_MIB_MAX * 2 ** 20) {
    const hint = t("too-large-hint");
    throw new Refusal({ code: "page", message: t("too-large", { name }), hint });
  }
  return (await call("attachment_put", { session, name, base64: await base64Of(file) })).id;
}

export async function sendTo(session: string, { text, files, steer, id, uploaded, noteUploaded }: Letter) {
  const attachments = uploaded ?? [];
  for (const file of uploaded ? [] : files) attachments.push(await upload(session, file));
  noteUploaded(attachments);
  return attempt("session_send", { session, text, attachments, steer }, id);
}
