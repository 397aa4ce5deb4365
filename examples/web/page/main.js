// Ties the person to the controls, the picture and the address.
import { open } from "kkhuman";
import { Figure } from "kkhuman/three";
import { AnimationMixer } from "three";
import { buildControls } from "./controls.js";
import { Studio } from "./studio.js";

const FIRST_SEED = 1;

/** @param {string} selector */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {string} selector */
const isChecked = (selector) => /** @type {HTMLInputElement} */ (element(selector)).checked;

/** @param {unknown} error */
function report(error) {
  element("#message").textContent = error instanceof Error ? error.message : String(error);
}

/** Shows how long the work took, or why it failed. @param {string} verb @param {Promise<unknown>} work */
async function attempt(verb, work) {
  const start = performance.now();
  try {
    await work;
    element("#message").textContent = "";
    element("#timing").textContent = `${verb} in ${(performance.now() - start).toFixed(1)} ms`;
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}

const codeInAddress = () => location.hash.slice(1);

/** The person of the link, or else a stranger and the reason. @param {import("kkhuman").People} people */
async function firstPerson(people) {
  try {
    return { person: await people.bake(codeInAddress() || { seed: FIRST_SEED }), complaint: "" };
  } catch (complaint) {
    return { person: await people.bake({ seed: FIRST_SEED }), complaint };
  }
}

async function main() {
  const studio = new Studio(/** @type {HTMLCanvasElement} */ (element("canvas")));
  const people = await open();
  const { person, complaint } = await firstPerson(people);
  const figure = new Figure(person);
  const mixer = new AnimationMixer(figure);
  /** Standing and walking. @type {import("three").AnimationAction[]} */
  let actions = [];
  const frame = () => studio.frame(person.body.boundsMax[1], isChecked("#face"));

  async function show() {
    const [hash, ...clips] = await Promise.all([person.hash(), person.clip("idle"), person.clip("walk")]);
    const times = actions.map((action) => action.time);
    mixer.stopAllAction().uncacheRoot(figure);
    figure.skeleton.pose();
    actions = clips.map((clip, at) => Object.assign(mixer.clipAction(figure.animation(clip)).play(), { time: times[at] ?? 0 }));
    history.replaceState(null, "", `#${person.code}`);
    element("#hash").textContent = hash;
    refreshControls();
    frame();
  }

  /** @param {Record<string, number>} sliders */
  const drag = (sliders) => attempt("Reshaped", person.drag(sliders));
  /** @param {import("kkhuman").Edit} edit */
  const commit = async (edit) => (await attempt("Baked", person.edit(edit))) && show().catch(report);
  const refreshControls = buildControls(element("#controls"), people.catalogue, person, { drag, commit });
  report(complaint);
  await show();
  studio.scene.add(figure);
  addEventListener("hashchange", () => commit({ code: codeInAddress() }));
  element("#random").onclick = () => commit({ seed: Math.floor(Math.random() * 2 ** 31) });
  element("#copy").onclick = () => navigator.clipboard.writeText(location.href).catch(report);
  element("#face").onchange = frame;

  let seconds = 0;
  let walking = 0;
  /** @param {number} milliseconds */
  function draw(milliseconds) {
    const step = milliseconds / 1000 - seconds;
    seconds += step;
    walking += (Number(isChecked("#walk")) - walking) * (1 - Math.exp(-6 * step));
    actions.forEach((action, at) => (action.weight = at === 0 ? 1 - walking : walking));
    mixer.update(step);
    studio.draw(step);
    requestAnimationFrame(draw);
  }
  requestAnimationFrame(draw);
}

main().catch(report);
