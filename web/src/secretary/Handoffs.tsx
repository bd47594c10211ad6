import { Copy, Plus, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { act, attempt } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import type { HandoffView } from "../api/types";
import { Button } from "../ui/Button";
import { prompt } from "../ui/dialogs";
import { Group, Thing } from "../ui/Group";
import { Tag } from "../ui/marks";
import { Loaded } from "../ui/states";
import { label, t } from "../ui/words";
import { NotOnServer } from "./Enable";

export const handoffName = ({ name, builtin }: HandoffView) => (builtin ? t(`built-in.${name}`) : name);

export function copyHandoff(name: string, title = t("copy-as")) {
  const submit = async (to: string) => {
    const copy = await attempt("handoff_copy", { name, to });
    if (copy) navigate(`/settings/handoff/${copy.name}`);
    return copy;
  };
  return prompt({ title, label: label("name"), submit });
}

export function HandoffTags({ handoff }: { handoff: HandoffView }) {
  return (
    <>
      {handoff.builtin && <Tag>{label("built-in")}</Tag>}
      {handoff.suggested && <Tag tone="warning">{label("drafted")}</Tag>}
      {handoff.active && <Tag tone="accent">{label("in-use-now")}</Tag>}
    </>
  );
}

export const UseButton = ({ name }: HandoffView) => (
  <Button onClick={() => act("secretary_set", { handoff: name })}>{t("use")}</Button>
);

export default function Handoffs() {
  const asked = useAsk("handoff_list", {});
  if (useIsServer()) return <NotOnServer />;
  const title = t("new-handoff");
  const add = (
    <Button icon={Plus} onClick={() => copyHandoff("manual", title)}>
      {title}
    </Button>
  );
  return (
    <Group title={t("handoffs")} note={t("handoffs-about")} actions={add}>
      <Loaded asked={asked}>
        {(all) => (
          <ul className="things">
            {all.map((handoff) => (
              <Thing
                key={handoff.name}
                name={
                  <span className="line wrap">
                    <Link to={`/settings/handoff/${handoff.name}`}>{handoffName(handoff)}</Link>
                    <HandoffTags handoff={handoff} />
                  </span>
                }
                detail={handoff.description}
                menu={[
                  { label: t("copy-as"), icon: Copy, run: () => copyHandoff(handoff.name) },
                  !handoff.builtin && {
                    label: t("delete"),
                    icon: Trash2,
                    danger: true,
                    run: () => act("handoff_delete", { name: handoff.name }),
                  },
                ]}
              >
                {!handoff.active && <UseButton {...handoff} />}
              </Thing>
            ))}
          </ul>
        )}
      </Loaded>
    </Group>
  );
}
