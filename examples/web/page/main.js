// Ties the person to the controls, the picture and the address.
import { buildControls } from "./controls.js";
import { Figure } from "./figure.js";
import { Person } from "./module.js";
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

/** @param {string} path */
async function download(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be loaded (${response.status})`);
  return response.arrayBuffer();
}

/** Does the work, and shows how long it took or why it failed. @param {string} verb @param {() => void} work */
function attempt(verb, work) {
  const start = performance.now();
  try {
    work();
    element("#message").textContent = "";
    element("#timing").textContent = `${verb} in ${(performance.now() - start).toFixed(1)} ms`;
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}

async function main() {
  const studio = new Studio(/** @type {HTMLCanvasElement} */ (element("canvas")));
  const person = new Person();
  await person.open(...(await Promise.all([download("kkhuman_web.wasm"), download("makehuman.kkhpack")])));
  /** @type {Figure | undefined} */
  let figure;
  /** @type {Figure[]} */
  const retired = [];
  const frame = () => studio.frame(person.call("height"), isChecked("#face"));

  /** @param {() => void} edit */
  const drag = (edit) =>
    attempt("Reshaped", () => {
      edit();
      figure?.upload(person.reshape());
    });

  /** @param {() => void} edit */
  const commit = (edit) =>
    attempt("Baked", () => {
      edit();
      const code = person.text("settle");
      if (figure) retired.push(figure);
      figure?.mesh.removeFromParent();
      figure = new Figure(/** @type {import("./module.js").Body} */ (person.body));
      studio.scene.add(figure.mesh);
      history.replaceState(null, "", `#${code}`);
      element("#hash").textContent = person.text("hash");
      refreshControls();
      frame();
    });

  const refreshControls = buildControls(element("#controls"), person, { drag, commit });
  const loadAddress = () => commit(() => person.call("load", decodeURIComponent(location.hash.slice(1))));
  if (location.hash.length < 2 || !loadAddress()) {
    const complaint = location.hash.length < 2 ? "" : element("#message").textContent;
    if (commit(() => person.call("randomise", FIRST_SEED))) report(complaint);
  }
  addEventListener("hashchange", loadAddress);
  element("#random").onclick = () => commit(() => person.call("randomise", Math.floor(Math.random() * 2 ** 31)));
  element("#copy").onclick = () => navigator.clipboard.writeText(location.href).catch(report);
  element("#face").onchange = frame;

  let seconds = 0;
  let walking = 0;
  /** @param {number} milliseconds */
  function draw(milliseconds) {
    const step = milliseconds / 1000 - seconds;
    seconds += step;
    walking += (Number(isChecked("#walk")) - walking) * (1 - Math.exp(-6 * step));
    figure?.pose(person.pose(seconds, walking));
    studio.draw(step);
    // Only now, so that the new figure has taken over their compiled shaders.
    for (const old of retired.splice(0)) old.dispose();
    requestAnimationFrame(draw);
  }
  requestAnimationFrame(draw);
}

main().catch(report);
