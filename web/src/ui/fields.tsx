import { type ComponentProps, type ReactNode, useId } from "react";
import { Prose } from "./states";

type Described = { label: string; note?: ReactNode; faulty?: boolean };
type Bound<T> = { value: T; set: (value: T) => void };
type Wiring = { id: string; "aria-describedby": string; "aria-invalid": boolean | undefined };

export function Field({ label, note, faulty, children }: Described & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-note`, "aria-invalid": faulty })}
      <small id={`${id}-note`}>{typeof note === "string" ? <Prose text={note} /> : note}</small>
    </div>
  );
}

type TextProps = Described & Bound<string> & { beside?: ReactNode } & Omit<ComponentProps<"input">, "value">;

export function TextField({ label, note, faulty, value, set, beside, ...rest }: TextProps) {
  return (
    <Field label={label} note={note} faulty={faulty}>
      {(wiring) => (
        <div className="line">
          <input
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            {...wiring}
            {...rest}
            value={value}
            onChange={(event) => set(event.target.value)}
          />
          {beside}
        </div>
      )}
    </Field>
  );
}

type AreaProps = Described & Bound<string> & Omit<ComponentProps<"textarea">, "value">;

export function TextArea({ label, note, faulty, value, set, ...rest }: AreaProps) {
  return (
    <Field label={label} note={note} faulty={faulty}>
      {(wiring) => (
        <textarea rows={4} {...wiring} {...rest} value={value} onChange={(event) => set(event.target.value)} />
      )}
    </Field>
  );
}

export type Option<T extends string = string> = {
  value: T;
  label: string;
  note?: string | null | undefined;
  disabled?: boolean;
};

/** A value that isn't among the options is shown all the same. */
export function Select<T extends string>({
  value,
  set,
  options,
  ...rest
}: Bound<T> & { options: Option<T>[] } & ComponentProps<"select">) {
  const all = options.some((option) => option.value === value) ? options : [{ value, label: value }, ...options];
  return (
    <select {...rest} value={value} onChange={(event) => set(event.target.value as T)}>
      {all.map((option: Option<T>) => (
        <option key={option.value} value={option.value} disabled={option.disabled}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function SelectField<T extends string>({
  label,
  note,
  faulty,
  ...rest
}: Described & Bound<T> & { options: Option<T>[]; disabled?: boolean }) {
  const chosen = rest.options.find((option) => option.value === rest.value);
  return (
    <Field label={label} note={note ?? chosen?.note} faulty={faulty}>
      {(wiring) => <Select {...wiring} {...rest} />}
    </Field>
  );
}

type TickProps = { label: string; note?: string | null | undefined } & ComponentProps<"input">;

function Tick({ label, note, ...rest }: TickProps) {
  return (
    <label className="tick">
      <input {...rest} />
      <span>
        {label}
        {note && (
          <small>
            <Prose text={note} />
          </small>
        )}
      </span>
    </label>
  );
}

export function Switch({ value, set, ...rest }: Bound<boolean> & Omit<TickProps, "value">) {
  return (
    <Tick type="checkbox" role="switch" {...rest} checked={value} onChange={(event) => set(event.target.checked)} />
  );
}

export function Radios<T extends string>({
  label,
  value,
  set,
  options,
  inline,
}: { label: string; inline?: boolean; options: Option<T>[] } & Bound<T>) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className={inline ? "chips" : "ticks"}>
        {options.map((option) => (
          <Tick
            key={option.value}
            type="radio"
            name={name}
            {...option}
            checked={option.value === value}
            onChange={() => set(option.value)}
          />
        ))}
      </div>
    </fieldset>
  );
}

type ChecksProps<T extends string> = Described & Bound<T[]> & { options: Option<T>[]; inline?: boolean };

export function Checks<T extends string>({ label, note, value, set, options, inline }: ChecksProps<T>) {
  const toggle = (one: T) => set(value.includes(one) ? value.filter((it) => it !== one) : [...value, one].sort());
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className={inline ? "chips" : "ticks"}>
        {options.map((option) => (
          <Tick
            key={option.value}
            type="checkbox"
            {...option}
            checked={value.includes(option.value)}
            onChange={() => toggle(option.value)}
          />
        ))}
      </div>
      {note && <small>{note}</small>}
    </fieldset>
  );
}
