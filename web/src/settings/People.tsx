import { Building2, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { act, attempt } from "../api/act";
import { useAsk } from "../api/ask";
import type { ContactView, OrgView } from "../api/types";
import { presenceOf } from "../chats/ChatList";
import { Button } from "../ui/Button";
import { FormDialog, openDialog, prompt } from "../ui/dialogs";
import { Checks, TextField } from "../ui/fields";
import { Group, Thing } from "../ui/Group";
import { Avatar, Tag } from "../ui/marks";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, listed, t } from "../ui/words";
import { enterCode, invite } from "./pairing";

const summary = (names: string[], agents: string[]) =>
  [listed(names), agents.length > 0 && `${label("may-use")}: ${listed(agents)}`].filter(Boolean).join(" · ");

function Contact({ contact }: { contact: ContactView }) {
  const { id, name, orgs, agents, online } = contact;
  const rename = () =>
    prompt({
      title: t("rename"),
      label: label("name"),
      value: name,
      submit: (name) => attempt("contact_rename", { contact: id, name }),
    });
  const remove = async () => (await act("contact_remove", { contact: id })) && toast(t("contact-removed", { name }));
  return (
    <Thing
      mark={<Avatar name={name} />}
      name={<Link to={`/chats/${id}`}>{name}</Link>}
      detail={summary(orgs, agents)}
      menu={[
        { label: t("rename"), icon: Pencil, run: rename },
        { label: t("remove"), icon: Trash2, danger: true, run: remove },
      ]}
    >
      <Tag tone={online ? "good" : undefined}>{presenceOf(contact)}</Tag>
    </Thing>
  );
}

function OrgDialog({ org }: { org?: OrgView }) {
  const contacts = useAsk("contact_list", {}).data ?? [];
  const [[name, setName], [members, setMembers]] = [useState(org?.name ?? ""), useState(org?.members ?? [])];
  const submit = () =>
    org
      ? attempt("org_set", {
          org: org.id,
          name: name === org.name ? null : name,
          add: members.filter((it) => !org.members.includes(it)),
          remove: org.members.filter((it) => !members.includes(it)),
        })
      : attempt("org_create", { name, members });
  return (
    <FormDialog title={org?.name ?? t("new-org")} submit={submit}>
      <TextField label={label("name")} value={name} set={setName} />
      <Checks
        label={label("members")}
        note={!contacts.length && t("no-contacts")}
        options={contacts.map(({ name }) => ({ value: name, label: name }))}
        value={members}
        set={setMembers}
      />
    </FormDialog>
  );
}

export default function People() {
  const orgs = useAsk("org_list", {}).data ?? [];
  const [inviting, entering] = [t("invite"), t("enter-code")];
  const how = t("contact-how");
  const adding = (
    <>
      <Button onClick={() => enterCode(entering, (given) => attempt("contact_add", given))}>{entering}</Button>
      <Button icon={Plus} onClick={() => invite("contact_invite", inviting, how)}>
        {inviting}
      </Button>
    </>
  );
  const newOrg = (
    <Button icon={Plus} onClick={() => openDialog(<OrgDialog />)}>
      {t("new-org")}
    </Button>
  );
  return (
    <>
      <Group title={t("contacts")} note={t("contacts-note")} actions={adding}>
        <Loaded asked={useAsk("contact_list", {})}>
          {(contacts) => (
            <ul className="things">
              {contacts.map((contact) => (
                <Contact key={contact.id} contact={contact} />
              ))}
            </ul>
          )}
        </Loaded>
      </Group>
      <Group title={label("orgs")} note={t("orgs-note")} actions={newOrg}>
        <ul className="things">
          {orgs.map((org) => (
            <Thing
              key={org.id}
              mark={<Building2 aria-hidden />}
              name={org.name}
              detail={summary(org.members, org.agents)}
              menu={[
                { label: t("edit"), icon: Pencil, run: () => openDialog(<OrgDialog org={org} />) },
                { label: t("delete"), icon: Trash2, danger: true, run: () => act("org_delete", { org: org.id }) },
              ]}
            />
          ))}
        </ul>
      </Group>
    </>
  );
}
