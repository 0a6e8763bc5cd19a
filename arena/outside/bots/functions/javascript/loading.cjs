// Run a bot's scripts as Node or a browser would. scripts.py has prepared their texts.
"use strict";
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");

const RUNNERS = {
  commonjs({ file, text }) {
    const module = { exports: {} };
    const scope = { module, exports: module.exports, require: Module.createRequire(file) };
    Object.assign(scope, { __filename: file, __dirname: path.dirname(file) });
    const run = vm.compileFunction(text, Object.keys(scope), { filename: file });
    run.call(module.exports, ...Object.values(scope));
    return { exported: module.exports };
  },

  classic({ file, text }) {
    vm.runInThisContext(text, { filename: file });
    return {};
  },

  // One that awaits a person leaves Node with nothing to do, and is then as loaded as it can be.
  async module({ url }) {
    const idle = new Promise((resolve) => process.once("beforeExit", () => resolve({})));
    return { exported: await Promise.race([import(url), idle]) };
  },
};

// Gives what the last one exports.
exports.runScripts = async (scripts) => {
  const modules = scripts.filter((script) => script.kind === "module");
  for (const [number, script] of modules.entries()) {
    const isInline = /\.html?$/i.test(script.file);
    script.url = pathToFileURL(script.file).href + (isInline ? `#${number}` : "");
  }
  if (modules.length > 0) {
    if (!Module.register) throw new Error("an ES module needs Node 20.6 or later");
    const data = Object.fromEntries(modules.map((script) => [script.url, script.text]));
    Module.register("./hooks.mjs", pathToFileURL(__filename), { data });
  }
  let last = {};
  for (const script of scripts) last = await RUNNERS[script.kind](script);
  return last.exported ?? {};
};
