export * from "./browser.js";
export type * from "./shapes.js";
