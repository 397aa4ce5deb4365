// The panel of sliders, colours and menus.

/** @import { Choice, Person } from "./module.js" */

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

/** With the kkh_look_colour values that each sets. @type {[string, number[]][]} */
const COLOURS = [
  ["Skin", [0]],
  ["Eyes", [1]],
  ["Hair", [2, 3]],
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
 * @param {HTMLElement} panel
 * @param {Person} person
 * @param {{ drag: (edit: () => void) => void, commit: (edit: () => void) => void }} apply
 */
export function buildControls(panel, person, apply) {
  /** @type {(() => void)[]} */
  const refreshers = [];

  /** @param {string} textContent */
  const heading = (textContent) => panel.append(Object.assign(document.createElement("h2"), { textContent }));

  /**
   * @param {string} text @param {HTMLInputElement | HTMLSelectElement} control
   * @param {() => string} read @param {(value: string) => void} write
   */
  function row(text, control, read, write) {
    const label = document.createElement("label");
    control.name = text;
    label.append(text, control);
    panel.append(label);
    if (control.type === "range") control.oninput = () => apply.drag(() => write(control.value));
    control.onchange = () => apply.commit(() => write(control.value));
    refreshers.push(() => (control.value = read()));
  }

  for (const [title, sliders] of Object.entries(SLIDERS)) {
    heading(title);
    for (const [text, name, min] of sliders) {
      const range = Object.assign(document.createElement("input"), { type: "range", min, max: 1, step: 0.01 });
      const read = () => String(person.call("slider", name));
      row(text, range, read, (value) => person.call("setSlider", name, Number(value)));
    }
  }

  heading("Colours");
  for (const [text, targets] of COLOURS) {
    const picker = Object.assign(document.createElement("input"), { type: "color" });
    const read = () => toHex(person.colour(targets[0]));
    row(text, picker, read, (hex) => targets.forEach((which) => person.call("setColour", which, ...fromHex(hex))));
  }

  heading("Style");
  const hair = () => person.text("hair");
  row("Hairstyle", menu(person.hairstyles), hair, (name) => person.call("setHair", name));
  for (const slot of new Set(person.garments.map((garment) => garment.slot))) {
    const choices = person.garments.filter((garment) => garment.slot === slot);
    const worn = () => person.worn().find((name) => choices.some((choice) => choice.name === name)) ?? "";
    row(slot[0].toUpperCase() + slot.slice(1), menu(choices), worn, (name) =>
      name ? person.call("wear", name) : person.call("takeOff", worn()),
    );
  }
  return () => refreshers.forEach((refresh) => refresh());
}
