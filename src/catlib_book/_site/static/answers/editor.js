// Two kinds of text box: a code editor, and a field that grows only if a cell is pasted into it.
/** @import { MakeEditor } from "./types.js" */
import { element } from "../dom.js";

export const MODIFIER = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";

/** @type {MakeEditor} */
export function makeField(text, onEdit) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const textarea = element("textarea", { ...plain, class: "catlib-field" });
  const fit = () => (textarea.rows = textarea.value.split("\n").length);
  const setText = (/** @type {string} */ text) => {
    textarea.value = text;
    fit();
  };
  textarea.addEventListener("input", () => {
    fit();
    onEdit(textarea.value);
  });
  setText(text);
  return { root: textarea, textarea, setText };
}

/**
 * Load prism-code-editor. If it cannot be had, the reader can still type into a plain field.
 * @param {URL} folder
 * @returns {Promise<MakeEditor>}
 */
export async function loadEditor(folder) {
  const load = (/** @type {string} */ path) => import(new URL(path, folder).href);
  const style = element("link", { rel: "stylesheet", href: new URL("layout.css", folder).href });
  try {
    const loaded = Promise.all([
      load("index.js"),
      load("extensions/commands/index.js"),
      load("languages/python.js"),
      load("prism/languages/python.js"),
      new Promise((onload, onerror) => {
        document.head.append(Object.assign(style, { onload, onerror }));
      }),
    ]);
    /** @type {Promise<never>} */
    const stalled = new Promise((_, giveUp) => setTimeout(giveUp, 20_000));
    const [core, commands] = await Promise.race([loaded, stalled]);
    return (text, onEdit) => makeCodeEditor(core, commands, text, onEdit);
  } catch {
    return makeField;
  }
}

/**
 * @param {typeof import("prism-code-editor")} core
 * @param {typeof import("prism-code-editor/commands")} commands
 * @param {string} text
 * @param {(text: string) => void} onEdit
 */
function makeCodeEditor(core, commands, text, onEdit) {
  const keymap = { ...commands.defaultKeymap };
  delete keymap["Mod+Enter"];
  const editor = core.createEditor(
    null,
    { language: "python", value: text, tabSize: 4, wordWrap: true },
    commands.editorCommands(keymap, ["()", "[]", "{}"]),
    commands.editHistory(),
  );
  const { textarea } = editor;
  editor.on("update", onEdit);

  // Tab indents only once the reader has begun to work here, and Escape gives it back.
  delete editor.keyCommandMap.Escape;
  textarea.addEventListener("blur", () => commands.setIgnoreTab(true));
  textarea.addEventListener("pointerup", () => commands.setIgnoreTab(false));
  textarea.addEventListener("keydown", ({ key }) => {
    if (key !== "Tab" && key !== "Shift") commands.setIgnoreTab(key === "Escape");
  });
  commands.setIgnoreTab(true);

  // A click beside a placeholder selects it, so that typing replaces it.
  textarea.addEventListener("click", () => {
    const { value, selectionStart: at, selectionEnd } = textarea;
    const dots = value.lastIndexOf("...", at);
    const isPlaceholder = dots >= 0 && at <= dots + 3 && /^(\n|$)/.test(value.slice(dots + 3));
    if (isPlaceholder && at === selectionEnd) textarea.setSelectionRange(dots, dots + 3);
  });

  const setText = (/** @type {string} */ value) => editor.setOptions({ value });
  return { root: editor.container, textarea, setText };
}
