// The panel of sliders, colours and menus.

/** @import { Catalogue, Choice, Edit, Person, Slot } from "kkhuman" */

const ADULT = 17 / 48; // "macrodetails/Age" at 18 years

/** Each slider's label, its name in the pack and its least value. @type {Record<string, [string, string, number][]>} */
const SLIDERS = {
  Body: [
    ["Masculine", "macrodetails/Gender", 0],
    ["Age", "macrodetails/Age", Math.ceil(ADULT * 100) / 100],
    ["Height", "macrodetails-height/Height", 0],
    ["Weight", "macrodetails-universal/Weight", 0],
    ["Muscle", "macrodetails-universal/Muscle", 0],
    ["Shoulders", "measure/measure-shoulder-dist-decr|incr", -1],
    ["Waist", "measure/measure-waist-circ-decr|incr", -1],
    ["Hips", "measure/measure-hips-circ-decr|incr", -1],
  ],
  Face: [
    ["Fullness", "head/head-fat-decr|incr", -1],
    ["Nose width", "nose/nose-scale-horiz-decr|incr", -1],
    ["Nose length", "nose/nose-scale-vert-decr|incr", -1],
    ["Mouth width", "mouth/mouth-scale-horiz-decr|incr", -1],
    ["Lower lip", "mouth/mouth-lowerlip-volume-decr|incr", -1],
    ["Chin", "chin/chin-prominent-decr|incr", -1],
  ],
};

/** With the slot and the properties that each sets. @type {[string, Slot, string[]][]} */
const COLOURS = [
  ["Skin", "skin", ["colour"]],
  ["Eyes", "eyes", ["iris"]],
  ["Hair", "hair", ["root", "tip"]],
];

/** @param {number[]} colour */
function toHex(colour) {
  return `#${colour.map((channel) => (0x100 + Math.round(255 * channel)).toString(16).slice(1)).join("")}`;
}

/** @param {string} hex */
function fromHex(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
}

/** @param {Choice[]} choices */
function menu(choices) {
  const select = document.createElement("select");
  select.append(new Option("None", ""), ...choices.map(({ label, name }) => new Option(label, name)));
  return select;
}

/**
 * Fills the panel. The function that it returns sets every control from the person.
 * @param {HTMLElement} panel @param {Catalogue} catalogue @param {Person} person
 * @param {{ drag: (sliders: Record<string, number>) => void, commit: (edit: Edit) => void }} apply
 */
export function buildControls(panel, catalogue, person, apply) {
  /** @type {(() => void)[]} */
  const refreshers = [];
  /** @param {string} textContent */
  const heading = (textContent) => panel.append(Object.assign(document.createElement("h2"), { textContent }));
  /** @param {Slot} slot */
  const itemsIn = (slot) => person.look.items.filter((item) => item.slot === slot);

  /**
   * @param {string} text @param {HTMLInputElement | HTMLSelectElement} control
   * @param {() => string} read @param {(value: string) => Edit} editFor
   */
  function row(text, control, read, editFor) {
    const label = document.createElement("label");
    control.name = text;
    label.append(text, control);
    panel.append(label);
    control.onchange = () => apply.commit(editFor(control.value));
    refreshers.push(() => (control.value = read()));
  }

  for (const [title, sliders] of Object.entries(SLIDERS)) {
    heading(title);
    for (const [text, name, min] of sliders) {
      const range = Object.assign(document.createElement("input"), { type: "range", min, max: 1, step: 0.01 });
      const read = () => String(person.look.sliders[name]);
      row(text, range, read, (value) => ({ sliders: { [name]: Number(value) } }));
      range.oninput = () => apply.drag({ [name]: Number(range.value) });
    }
  }

  heading("Colours");
  for (const [text, slot, names] of COLOURS) {
    const picker = Object.assign(document.createElement("input"), { type: "color" });
    const read = () => toHex([.../** @type {Float32Array} */ (itemsIn(slot)[0].properties[names[0]])]);
    row(text, picker, read, (hex) => ({
      items: [{ slot, properties: Object.fromEntries(names.map((name) => [name, fromHex(hex)])) }],
    }));
  }

  /** @param {string} text @param {Slot} slot @param {Choice[]} choices */
  function chooser(text, slot, choices) {
    const chosen = () => itemsIn(slot).find((item) => choices.some(({ name }) => name === item.name))?.name ?? "";
    row(text, menu(choices), chosen, (name) => (name ? { items: [{ slot, name }] } : { remove: [{ slot, name: chosen() }] }));
  }

  heading("Style");
  chooser("Hairstyle", "hair", catalogue.hairstyles);
  chooser("Beard", "beard", catalogue.beards);
  for (const place of new Set(catalogue.garments.map((garment) => garment.place))) {
    const choices = catalogue.garments.filter((garment) => garment.place === place);
    chooser(place[0].toUpperCase() + place.slice(1), "clothes", choices);
  }
  return () => refreshers.forEach((refresh) => refresh());
}
