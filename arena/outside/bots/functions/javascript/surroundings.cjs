// A screen that shows nothing, a keyboard at which nobody types, and timers that never wait.
"use strict";
const fs = require("node:fs");
const Module = require("node:module");
const { PassThrough, Writable } = require("node:stream");

class NeedsPerson extends Error {}
class Exit extends Error {}

function ask() {
  throw new NeedsPerson("there is nobody to type an answer");
}

// In place of the packages that wait for an answer.
const PROMPTS = { "prompt-sync": () => ask, "readline-sync": new Proxy({}, { get: () => ask }) };

function removeKeyboard() {
  const { readSync, readFileSync } = fs;
  const load = Module.prototype.require;
  globalThis.prompt = ask;
  const stdin = Object.assign(new PassThrough(), { setRawMode() {} });
  Object.defineProperty(process, "stdin", { value: stdin });
  fs.readSync = (from, ...rest) => (from === 0 ? ask() : readSync(from, ...rest));
  fs.readFileSync = (from, ...rest) =>
    from === 0 || from === "/dev/stdin" ? ask() : readFileSync(from, ...rest);
  Module.prototype.require = function (name) {
    return Object.hasOwn(PROMPTS, name) ? PROMPTS[name] : load.call(this, name);
  };
}

function removeScreen() {
  const { writeSync } = fs;
  fs.writeSync = (to, ...rest) => (to <= 2 ? rest[0].length : writeSync(to, ...rest));
  const silent = new Writable({ write: (_, __, done) => done() });
  for (const key of ["stdout", "stderr"]) Object.defineProperty(process, key, { value: silent });
  for (const key of Object.keys(console)) if (key !== "Console") console[key] = () => {};
}

// Many a bot moves after a pause, to seem to think. The host fires those timers at once.
const timers = new Set();

function setTimer(callback, delay, ...values) {
  const timer = { delay: delay || 0, fire: () => callback(...values), unref: () => timer };
  timers.add(timer);
  return timer;
}

function nextTimer() {
  const [timer] = [...timers].sort((one, other) => one.delay - other.delay);
  timers.delete(timer);
  return timer;
}

function install() {
  removeKeyboard();
  removeScreen();
  process.exit = () => {
    throw new Exit("it ends the program");
  };
  globalThis.setTimeout = setTimer;
  globalThis.setInterval = () => ({ unref() {} });
  globalThis.clearTimeout = globalThis.clearInterval = (timer) => void timers.delete(timer);
}

module.exports = { Exit, NeedsPerson, install, nextTimer, timers };
