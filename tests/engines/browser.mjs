// A headless Chromium, and a server on the loopback address for it to read from.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** @param {Record<string, string>} folders by the first part of a URL's path */
function serve(folders) {
  return createServer(async (request, response) => {
    // A URL's path has no ".." left in it.
    const [, first, ...rest] = new URL(request.url ?? "/", "http://127.0.0.1").pathname.split("/");
    try {
      const bytes = await readFile(join(folders[first], ...rest));
      const type = TYPES[extname(rest.at(-1) ?? "")] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  }).listen(0, "127.0.0.1");
}

/**
 * Runs `work` on a new page. It fails if the page throws or logs an error, as three.js does for a bad shader.
 * @param {Record<string, string>} folders
 * @param {{ width: number, height: number }} viewport
 * @param {(page: Page) => Promise<void>} work
 */
export async function withPage(folders, viewport, work) {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const server = serve(folders);
  /** @type {string[]} */
  const errors = [];
  try {
    await once(server, "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    const page = await browser.newPage({ viewport, baseURL: `http://127.0.0.1:${port}` });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await work(page);
  } finally {
    await browser.close();
    server.close();
    for (const error of errors) console.error(`the page says: ${error}`);
  }
  if (errors.length > 0) throw new Error("the page had errors");
}

/**
 * Runs `work` on a page that can import three.js and this folder's scripts, and fetch `folder` as /files.
 * @param {string} folder
 * @param {(page: Page) => Promise<void>} work
 */
export async function withThree(folder, work) {
  const here = fileURLToPath(new URL(".", import.meta.url));
  const modules = join(here, "../node_modules");
  const folders = { here, files: folder, three: join(modules, "three"), vrm: join(modules, "@pixiv/three-vrm/lib") };
  await withPage(folders, { width: 800, height: 600 }, async (page) => {
    await page.goto("/here/three.html");
    await work(page);
  });
}
