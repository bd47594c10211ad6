// The slash commands that fit what has been typed, above the message box.

import { useId, useState } from "react";
import { useAsk } from "../api/ask";
import type { CommandView } from "../api/types";
import { inView } from "../ui/sight";
import { Prose } from "../ui/states";
import { matches, t, word } from "../ui/words";

export type Commands = {
  session: string;
  /** Whether choosing it is all that it needs. */
  isWhole: (name: string) => boolean;
};

export function useCommandList(
  commands: Commands | undefined,
  text: string,
  setText: (text: string) => void,
  submit: (text: string) => void,
) {
  const [id, [closedAt, close], [chosen, choose]] = [useId(), useState<string>(), useState<string>()];
  const typed = commands && closedAt !== text ? /^\/(\S*)$/.exec(text)?.[1] : undefined;
  const palette = useAsk("session_palette", typed !== undefined && commands && { session: commands.session }).data;
  const shown = typed === undefined ? [] : (palette?.commands.filter(({ name }) => matches(name, typed)) ?? []);
  const current =
    shown.find(({ name }) => `${text} ${name}` === chosen) ??
    shown.find(({ name }) => name === typed) ??
    shown.find(({ name }) => name.startsWith(typed ?? "")) ??
    shown[0];

  const pick = ({ name, unavailable }: CommandView, mayRun: boolean) => {
    if (unavailable) return;
    if (mayRun && (name === typed || commands?.isWhole(name))) submit(`/${name}`);
    else setText(`/${name} `);
  };

  /** Whether the key was for the list. */
  const take = ({ key, shiftKey }: React.KeyboardEvent): boolean => {
    if (!current || shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) choose(`${text} ${shown.at((shown.indexOf(current) + step) % shown.length)?.name}`);
    else if (key === "Enter" || key === "Tab") pick(current, key === "Enter");
    else if (key === "Escape") close(text);
    else return false;
    return true;
  };

  const option = (command: CommandView) => (
    <button
      key={command.name}
      type="button"
      role="option"
      tabIndex={-1}
      className="option"
      id={command === current ? `${id}-current` : undefined}
      ref={command === current ? inView : undefined}
      aria-selected={command === current}
      aria-disabled={Boolean(command.unavailable)}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => pick(command, true)}
    >
      <b>/{command.name}</b>
      <small className="cut">{command.unavailable ?? command.description}</small>
    </button>
  );

  const element = current && (
    <div className="popup commands">
      <div id={id} role="listbox" tabIndex={0} aria-label={t("commands")}>
        {[...Map.groupBy(shown, ({ group }) => group)].map(([group, members]) => (
          // biome-ignore lint/a11y/useSemanticElements: a list box has no element for a group
          <div key={group} role="group" aria-label={word(group)}>
            <div className="option-group" aria-hidden>
              {word(group)}
            </div>
            {members.map(option)}
          </div>
        ))}
      </div>
      {palette?.problem && (
        <small className="option-group">
          <Prose text={palette.problem} />
        </small>
      )}
    </div>
  );

  return { element, take, wiring: current && { "aria-controls": id, "aria-activedescendant": `${id}-current` } };
}
