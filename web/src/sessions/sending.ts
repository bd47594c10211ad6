import { attempt } from "../api/act";
import type { Letter } from "../conversation/Composer";

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function sendTo(session: string, { text, files, steer, id }: Letter) {
  const attachments: string[] = [];
  for (const file of files) {
    const put = await attempt("attachment_put", { session, name: file.name, base64: await base64Of(file) });
    if (put) attachments.push(put.id);
  }
  return attempt("session_send", { session, text, attachments, steer }, id);
}
