// The package's entry in Node. browser.js has the same exports.
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Link } from "./link.js";
import { start } from "./people.js";

export { People, Person } from "./people.js";

/** @param {import("./shapes.js").OpenOptions} [options] */
export async function open({ pack } = {}) {
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  const link = new Link({
    post: (request, transfer) => worker.postMessage(request, transfer),
    busy: (busy) => (busy ? worker.ref() : worker.unref()), // an idle worker does not keep the program running
    stop: () => void worker.terminate(),
  });
  worker.on("message", (reply) => link.hear(reply));
  worker.on("error", (error) => link.close(error));
  return start(link, async (path) => new Uint8Array(await readFile(path)).buffer, pack);
}
