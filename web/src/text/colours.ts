import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);
lowlight.registerAlias({ bash: ["console"], ini: ["cfg"] });

const COLOURED_CHARS_MAX = 50_000;

/** `language` is a name or a file's extension. */
export function coloured(text: string, language: string) {
  return text.length <= COLOURED_CHARS_MAX && lowlight.registered(language)
    ? lowlight.highlight(language, text)
    : undefined;
}
