import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleDotDashed,
  CloudOff,
  Contrast,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { SessionView, State, WorkStatus } from "../api/types";
import type { Tone } from "../ui/marks";
import { label, t, word } from "../ui/words";

const STATES: Record<State, [LucideIcon, Tone?]> = {
  working: [LoaderCircle, "accent"],
  waiting: [CircleDot, "warning"],
  idle: [Circle],
  stopped: [CircleDashed],
  failed: [CircleAlert, "danger"],
};

export const STATUSES: Record<WorkStatus, LucideIcon> = {
  "to-do": Circle,
  "in-progress": Contrast,
  "in-review": CircleDotDashed,
  done: CircleCheck,
};

export const stateOf = ({ online, state, goal }: SessionView) =>
  !online ? label("offline") : state === "working" && goal?.status === "active" ? label("pursuing") : word(state);

export const titleOf = ({ title, agent, secretary }: SessionView) => title || (secretary ? agent : t("untitled"));

export const whereOf = ({ agent, device, guest }: SessionView) =>
  `${guest ? t("for-guest", { agent, name: guest }) : agent} · ${device}`;

export function StateIcon({ session }: { session: SessionView }) {
  const [Icon, tone] = session.online ? STATES[session.state] : [CloudOff];
  return (
    <Icon
      role="img"
      aria-label={stateOf(session)}
      data-tone={tone}
      className={Icon === LoaderCircle ? "spinner" : ""}
    />
  );
}
