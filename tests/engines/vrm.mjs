// vrm.mjs FOLDER NAME: runs in_vrm.js on FOLDER/NAME.vrm, checks what it finds, and saves its picture.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withThree } from "./browser.mjs";

const [folder, name] = process.argv.slice(2);

await withThree(folder, async (page) => {
  /** @type {Awaited<ReturnType<typeof import("./in_vrm.js").examine>>} */
  const { found, png } = await page.evaluate(
    async ([script, url]) => (await import(script)).examine(url),
    ["/here/in_vrm.js", `/files/${name}.vrm`],
  );
  await writeFile(join(folder, `${name}.vrm.png`), png, "base64");
  const { meta, ...figures } = found;
  console.log("three-vrm:", JSON.stringify(figures, (_, value) => (typeof value === "number" ? +value.toFixed(4) : value)));
  assert.deepEqual([meta.metaVersion, meta.authors, meta.avatarPermission], ["1", ["The tests"], "onlyAuthor"]);
  assert.equal(found.bones, 54, "all of VRM's bones but the jaw");
  assert.equal(found.presets, 17, "all of VRM's expressions but the neutral one");
  assert.ok(Math.abs(found.armDroop) < 0.03, "it rests in a T");
  assert.ok(found.fingertipDrop > 0.4, "the skin follows a lowered arm");
  assert.deepEqual([found.open, found.shut], ["eyes", "skin"], "a blink covers the pupil");
  assert.ok(found.pupilShift > 0.002 && found.pupilShift < 0.008, "the eyes turn towards what they look at");
  assert.ok(found.sag[0] < 0.02 && found.sag[1] < 0.03, "hair and skirt at rest keep their shape");
  assert.ok(Math.min(...found.swing) > 0.05, "they trail when the avatar starts to walk");
  assert.ok(Math.max(...found.unsettled) < 0.005, "and then come back");
});
