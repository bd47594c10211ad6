import { Brain, MessageCircle, SquareTerminal } from "lucide-react";
import type { Hit } from "../api/types";

export const iconOf = (hit: Hit) => (hit.session ? SquareTerminal : hit.message ? MessageCircle : Brain);

export function addressOf({ session, seq, message, title }: Hit, sought: string): string {
  if (session) return `/sessions/${session}?at=${seq}`;
  return message
    ? `/chats/${title}?at=${message}`
    : `/memory?q=${encodeURIComponent(sought.trim().split(/\s+/)[0] ?? "")}`;
}

export function Marked({ text, sought }: { text: string; sought: string }) {
  const words = sought
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text
    .split(new RegExp(`(${words.join("|")})`, "i"))
    .map((part, place) => (place % 2 ? <mark key={place}>{part}</mark> : part));
}
