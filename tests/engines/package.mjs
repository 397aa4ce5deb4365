// package.mjs KKHUMAN PACK: uses the installed npm package in Node, as a server or a build step would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { open } from "kkhuman";
import { Figure } from "kkhuman/three";
import { AnimationMixer, Object3D, Vector3 } from "three";

const [command, pack] = process.argv.slice(2);

/** @param {string[]} words */
const nativeHash = (...words) => JSON.parse(execFileSync(command, ["info", ...words, "--json", "--pack", pack], { encoding: "utf8" })).hash;

const people = await open();
assert.equal(people.catalogue.kernel, "wasm");

const [person, twin] = await Promise.all([people.bake({ seed: 7 }, { faceShapes: true }), people.bake({ seed: 7 })]);
assert.equal(await person.hash(), nativeHash("random:7", "--face"));
assert.equal(person.body.surfaces[0].images.colour, twin.body.surfaces[0].images.colour, "people share images");
const small = await people.bake(person.code, { budget: "crowd" });
assert.equal(await small.hash(), nativeHash(person.code, "--budget", "crowd"));
assert.equal(new TextDecoder().decode((await small.glb()).subarray(0, 4)), "glTF");

// A failure names its cause, and changes nothing.
const { code } = person;
await assert.rejects(person.edit({ sliders: { "macrodetails/Age": 0.9, "macrodetails/Gendr": 1 } }), /Gender/);
await assert.rejects(people.bake("kh2.damaged"), /code/);
await assert.rejects(person.edit(/** @type {any} */ ({ slider: {} })), /no field "slider"/);
await assert.rejects(person.edit({ items: [{ slot: "hair", properties: { tip: 0.5 } }] }), /three numbers/);
await assert.rejects(open({ pack: new ArrayBuffer(64) }), /pack/);
await person.edit({});
assert.equal(person.code, code);

// Drags merge, and what they send leaves the figure as a fresh bake would.
const figure = new Figure(person);
const nose = "nose/nose-scale-horiz-decr|incr";
const [first, last] = [0.2, 1].map((value) => person.drag({ [nose]: value }));
assert.equal(first, last);
const moved = (await last).ranges.reduce((sum, range) => sum + range.count, 0);
assert.ok(moved > 0 && moved < person.body.positions.length / 6);
await person.edit({ sliders: { "macrodetails-height/Height": 0.8 }, items: [{ slot: "beard", name: "goatee" }] });
const fresh = await people.bake(person.code, { faceShapes: true });
assert.equal(fresh.look.sliders[nose], 1);
assert.deepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);

figure.morph({ jawOpen: 1 });
assert.notDeepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);
figure.morph({});
assert.deepEqual(figure.geometry.getAttribute("position").array, fresh.body.positions);

// In three.js's own mixer, a foot's socket keeps near the floor and strides.
const shoe = new Object3D();
const mixer = new AnimationMixer(figure);
const walk = await person.clip("walk");
figure.hold(shoe, (await person.sockets()).foot_l);
mixer.clipAction(figure.animation(walk)).play();
const path = Array.from({ length: 12 }, () => mixer.update(walk.duration / 12) && shoe.getWorldPosition(new Vector3()));
assert.ok(Math.abs(Math.min(...path.map(({ y }) => y))) < 0.02);
assert.ok(Math.max(...path.map(({ z }) => z)) - Math.min(...path.map(({ z }) => z)) > 0.4);

// An image that everybody let go of comes again with its pixels.
figure.dispose();
await Promise.all([person, twin, small, fresh].map((each) => each.dispose()));
await assert.rejects(person.hash(), /disposed/);
const again = await people.bake(code);
assert.ok(again.body.surfaces.every(({ images }) => Object.values(images).every((image) => image.pixels.length === 4 * image.width * image.height)));
people.close();
await assert.rejects(again.hash(), /closed/);
console.log("The npm package bakes in Node as the command does.");
