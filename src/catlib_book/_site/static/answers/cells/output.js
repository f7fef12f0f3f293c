// What a cell has printed or returned. None of it is taken as markup.
/** @import { Outcome, Value } from "../types.js" */
import { element } from "../../dom.js";

/** @param {Pick<Outcome, "printed" | "value">} outcome */
export function drawOutput({ printed, value }) {
  return [...(printed ? [drawText(printed)] : []), ...(value ? [drawValue(value)] : [])];
}

/** @param {string} text */
const drawText = (text) => element("pre", { tabindex: "0" }, text.trimEnd());

/** @param {Value} value */
function drawValue({ text, table, numeric = [], slider }) {
  if (slider) return drawSlider(slider);
  if (!table) return drawText(text);
  const [head, ...body] = table.map((row, r) =>
    element(
      "tr",
      {},
      ...row.map((text, c) => {
        const style = `text-align:${numeric[c] ? "right" : "left"}`;
        return element(r === 0 && text ? "th" : "td", { style }, text);
      }),
    ),
  );
  const parts = [element("thead", {}, head), element("tbody", {}, ...body)];
  const drawn = element("table", { class: "catlib-table" }, ...parts);
  return element("div", { class: "output text_html", tabindex: "0" }, drawn);
}

/**
 * An SVG file in an image can neither run a script nor fetch anything.
 * @param {NonNullable<Value["slider"]>} slider
 */
function drawSlider({ label, description, start, frames }) {
  const image = element("img", { alt: description });
  const control = element("input", { type: "range", max: `${frames.length - 1}` });
  const readout = element("div");
  const show = () => {
    const [words, svg] = frames[control.valueAsNumber];
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    control.ariaValueText = words;
    readout.textContent = words.replace(/\(.*?\)/g, (vector) => vector.replaceAll(" ", "\u00a0"));
  };
  control.value = `${start}`;
  control.addEventListener("input", show);
  if (frames.length) show();
  const labelled = element("label", {}, label, control);
  return element("div", { class: "catlib-live-slider" }, image, labelled, readout);
}
