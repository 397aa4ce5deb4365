// three.mjs FOLDER NAME...: runs in_three.js on each FOLDER/NAME.glb, and saves what it finds beside it.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withThree } from "./browser.mjs";

const [folder, ...names] = process.argv.slice(2);

await withThree(folder, async (page) => {
  for (const name of names) {
    /** @type {Awaited<ReturnType<typeof import("./in_three.js").examine>>} */
    const result = await page.evaluate(
      async ([script, stem]) => (await import(script)).examine(stem),
      ["/here/in_three.js", `/files/${name}`],
    );
    assert.ok(result.drawn > 0, "three.js drew nothing");
    assert.ok(!result.tinted, "a surface relies on vertex colours");
    await writeFile(join(folder, `${name}.three.json`), JSON.stringify(result.found));
    await writeFile(join(folder, `${name}.three.f32`), result.vertices, "base64");
    await writeFile(join(folder, `${name}.three.png`), result.png, "base64");
  }
});
