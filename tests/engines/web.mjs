// web.mjs SITE KKHUMAN PICTURE: uses examples/web as a visitor would. At each step, the page's hash must be the one
// that the native command prints for the code in the address.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { withPage } from "./browser.mjs";

const [site, command, picture] = process.argv.slice(2);

/** @param {string[]} words */
function kkhuman(...words) {
  return execFileSync(command, [...words, "--pack", join(site, "kkhuman/makehuman.kkhpack")], { encoding: "utf8" }).trim();
}

await withPage({ site }, { width: 1000, height: 680 }, async (page) => {
  // Drawing in software is slow, so the page gets a frame only when the test gives it one. Time stands still.
  await page.addInitScript(() => {
    window.requestAnimationFrame = (draw) => {
      addEventListener("frame", () => draw(2000), { once: true });
      return 0;
    };
  });
  const drawFrame = () =>
    page.evaluate(() => dispatchEvent(new Event("frame")) && document.querySelector("canvas")?.toDataURL());
  const address = () => page.evaluate(() => location.hash.slice(1));
  let shown = "";

  /** @param {string} step */
  async function checkNewPerson(step) {
    const changed = (/** @type {string} */ old) => document.querySelector("#hash")?.textContent !== old;
    await page.waitForFunction(changed, shown, { polling: 50 });
    shown = (await page.textContent("#hash")) ?? "";
    const native = JSON.parse(kkhuman("info", await address(), "--json"));
    assert.equal(shown, native.hash, step);
    console.log(`examples/web, ${step}: ${shown.slice(0, 16)} as native; ${await page.textContent("#timing")}`);
    return native;
  }

  await page.goto("/site/index.html#kh1.damaged");
  await checkNewPerson("a damaged link");
  assert.match((await page.textContent("#message")) ?? "", /code/);

  const code = kkhuman("code", "random:7");
  await page.goto(`/site/index.html#${code}`);
  const before = await checkNewPerson("a shared link");
  assert.equal(await address(), code);

  await page.getByLabel("Height").fill("0.7", { force: true });
  assert.notEqual((await checkNewPerson("a slider")).height, before.height);
  await page.getByLabel("Hairstyle").selectOption("box braids", { force: true });
  assert.equal((await checkNewPerson("a hairstyle")).hair, "box braids");
  await page.getByLabel("Outer").selectOption("denim jacket", { force: true });
  assert.ok((await checkNewPerson("a garment")).garments.includes("denim jacket"));
  await page.getByLabel("Skin").fill("#a8714f", { force: true });
  await checkNewPerson("a colour");

  const last = shown;
  shown = "";
  await page.reload();
  await checkNewPerson("a reload");
  assert.equal(shown, last);
  assert.equal(await page.textContent("#message"), "");

  const still = await drawFrame();
  assert.ok(still === (await drawFrame()), "the picture changes by itself");
  await page.screenshot({ path: picture });
  await page.getByLabel("Weight").evaluate((slider) => {
    Object.assign(slider, { value: "1" }).dispatchEvent(new Event("input"));
  });
  await page.waitForFunction(() => document.querySelector("#timing")?.textContent?.startsWith("Reshaped"), null, { polling: 50 });
  assert.ok(still !== (await drawFrame()), "a drag does not show");
  console.log(`examples/web, a drag: ${await page.textContent("#timing")}`);
});
