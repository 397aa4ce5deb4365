// Runs Khronos' validator on each file, and prints its errors and warnings. The status is 1 if there are any.
"use strict";

const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const WARNING = 1; // errors are 0

/** @param {string[]} paths */
async function validate(paths) {
  for (const path of paths) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 0 });
    for (const issue of issues.messages.filter((each) => each.severity <= WARNING)) {
      console.log(`${path}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

validate(process.argv.slice(2)).catch((error) => {
  console.log(error);
  process.exitCode = 1;
});
