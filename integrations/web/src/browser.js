// The package's entry in a browser. node.js has the same exports.
import { Link } from "./link.js";
import { start } from "./people.js";

export { People, Person } from "./people.js";

/** @param {URL | string} source */
async function download(source) {
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} could not be loaded (${response.status})`);
  return response.arrayBuffer();
}

/** Starts the library in a worker, and opens the pack. @param {import("./shapes.js").OpenOptions} [options] */
export async function open({ pack } = {}) {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  const link = new Link({ post: (request, transfer) => worker.postMessage(request, transfer), stop: () => worker.terminate() });
  worker.onmessage = ({ data }) => link.hear(data);
  worker.onerror = ({ message }) => link.close(new Error(message ?? "kkhuman's worker could not be loaded"));
  return start(link, download, pack);
}
