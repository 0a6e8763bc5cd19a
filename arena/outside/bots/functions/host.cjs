// Runs one function of a user's file for arena: node host.cjs FILE NAME.
// Each line of JSON on standard input gets one in reply. javascript.py is the other end.
"use strict";
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");
const page = require("./page.cjs");

const [file, name] = process.argv.splice(2);
const { readSync, writeSync, readFileSync } = fs;
const exit = process.exit.bind(process);
const MOST_PICKS = 64; // in one move. Each waits for arena, which could not follow so many anyway.
const MOST_NESTING = 5; // of an answer

function receive() {
  const buffer = Buffer.alloc(4096);
  let line = "";
  while (!line.endsWith("\n")) {
    const length = readSync(0, buffer);
    if (length === 0) exit();
    line += buffer.toString("ascii", 0, length);
  }
  return JSON.parse(line);
}

function send(message) {
  writeSync(1, JSON.stringify(message) + "\n");
}

// Chance. A pick among a few options is arena's to make, so that a proof can follow each of them.

const PICK = /Math\.floor\(\s*(?:Math\.random\(\)\s*\*\s*([\w$.]+)|([\w$.]+)\s*\*\s*Math\.random\(\))\s*\)/g;
let state = null; // of the generator for all other draws, once it has a seed
let picks = 0;

function draw(count) {
  send({ draw: count });
  return receive();
}

function random() {
  state = ((state ?? draw(0)) + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

function arenaPick(count) {
  const isOurs = Math.random === random && state === null && ++picks <= MOST_PICKS;
  const isCount = Number.isInteger(count) && count > 0;
  return isOurs && isCount ? draw(count) : Math.floor(Math.random() * count);
}

// The clock and the system's entropy are chance that arena can see, but cannot follow.

function watchClocksAndEntropy() {
  const watch = (owner, key, use) => {
    owner[key] = new Proxy(owner[key], {
      apply(target, self, args) {
        bot.chance ??= use;
        return Reflect.apply(target, self, args);
      },
      construct(target, args, kind) {
        if (args.length === 0) bot.chance ??= use; // a date that is given is not the clock's
        return Reflect.construct(target, args, kind);
      },
    });
  };
  const clocks = [[Date, "now"], [globalThis, "Date"], [performance, "now"], [process, "uptime"]];
  clocks.push([process.hrtime, "bigint"], [process, "hrtime"]);
  for (const [owner, key] of clocks) watch(owner, key, "it reads the clock");
  const crypto = require("node:crypto");
  for (const key of ["randomInt", "randomBytes", "randomUUID"]) watch(crypto, key, `it calls ${key}`);
  watch(crypto.webcrypto, "getRandomValues", "it calls getRandomValues");
}

// The surroundings: a blank page, a screen that shows nothing, and no keyboard.

class StartsGame extends Error {}

function startGame() {
  throw new StartsGame("it asks for input, or ends the program");
}

function furnish() {
  page.install();
  watchClocksAndEntropy();
  Object.assign(globalThis, { prompt: startGame, arenaPick });
  Math.random = random;
  process.exit = startGame;
  Object.defineProperty(process, "stdin", { get: startGame });
  fs.readSync = (from, ...rest) => (from === 0 ? startGame() : readSync(from, ...rest));
  fs.readFileSync = (from, ...rest) =>
    from === 0 || from === "/dev/stdin" ? startGame() : readFileSync(from, ...rest);
  fs.writeSync = (to, ...rest) => (to <= 2 ? rest[0].length : writeSync(to, ...rest));
  const silent = new (require("node:stream").Writable)({ write: (_, __, done) => done() });
  for (const key of ["stdout", "stderr"]) Object.defineProperty(process, key, { value: silent });
  for (const key of Object.keys(console)) if (key !== "Console") console[key] = () => {};
  process.on("unhandledRejection", (error) => (bot.rejection ??= error));
}

// Loading. A line is added to the file, through which arena can reach what it does not export.

let bot = {};

async function load() {
  const text = readFileSync(file, "utf8").replace(PICK, "arenaPick($1$2)");
  const found = `typeof ${name} === "function" ? ${name} : undefined`;
  const addition = `;globalThis.arenaEvaluate = (arenaText) => eval(arenaText);`;
  bot = {};
  state = 0;
  try {
    bot.function = runScript(`${text}\n${addition}return ${found};`);
  } catch (error) {
    if (!(error instanceof SyntaxError && /^\s*(import|export)\b/m.test(text))) throw error;
    bot.function = await runModule(`${text}\n${addition}export const arenaFunction = ${found};`);
  }
  await new Promise(setImmediate); // a game that starts in an async function fails only now
  if (bot.rejection instanceof StartsGame) throw bot.rejection;
  if (state !== 0) bot.chance ??= "it calls Math.random when it is loaded";
  bot.pageRead = page.readWhileLoading();
  if (typeof bot.function !== "function") {
    const names = text.matchAll(/function\s+([\w$]+)|([\w$]+)\s*=\s*(?:function|\(.*\)\s*=>)/g);
    return { functions: Array.from(names, (match) => match[1] ?? match[2]) };
  }
  bot.names = parameterNames(bot.function);
  return { names: bot.names, required: bot.function.length };
}

function runScript(text) {
  const module = { exports: {} };
  const scope = { module, exports: module.exports, require: createRequire(file) };
  Object.assign(scope, { __filename: file, __dirname: path.dirname(file) });
  const run = vm.compileFunction(text, Object.keys(scope), { filename: file });
  const own = run.call(module.exports, ...Object.values(scope));
  const exported = module.exports.name === name ? module.exports : module.exports[name];
  return own ?? exported;
}

async function runModule(text) {
  const url = pathToFileURL(file).href;
  const initializeImportMeta = (meta) => Object.assign(meta, { url });
  const module = new vm.SourceTextModule(text, { identifier: file, initializeImportMeta });
  await module.link(async (specifier) => {
    const place = createRequire(file).resolve(specifier);
    const imported = await import(path.isAbsolute(place) ? pathToFileURL(place) : place);
    return new vm.SyntheticModule(Object.keys(imported), function () {
      for (const [key, value] of Object.entries(imported)) this.setExport(key, value);
    });
  });
  await module.evaluate();
  return module.namespace.arenaFunction ?? module.namespace[name];
}

function parameterNames(func) {
  const text = func.toString().replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "");
  const [, single, listed] = text.match(/^(?:async\s+)?([\w$]+)\s*=>|\((.*?)\)\s*(?:=>|\{)/s);
  const names = (single ?? listed).replace(/\[.*?\]|\{.*?\}|\(.*?\)/gs, "").split(",");
  return names.map((each) => each.split("=")[0].trim()).filter(Boolean);
}

// Asking.

const timedCall = new vm.Script("arenaCall()");

async function call({ arguments: given, board, keywords, seed, seconds }) {
  const rest = [...given];
  const values = bot.names.map((key) => (Object.hasOwn(keywords, key) ? keywords[key] : rest.shift()));
  [state, picks] = [seed ?? null, 0];
  globalThis.arenaCall = () => bot.function(...values, ...rest);
  const answer = await timedCall.runInThisContext(seconds ? { timeout: 1000 * seconds } : {});
  return { answer: plain(answer), board: plain(given[board]) };
}

function evaluate(text) {
  try {
    return { value: plain(arenaEvaluate(`(${text})`)) };
  } catch {
    return {};
  }
}

// What JSON can hold of a value, which may refer to itself.
function plain(value, depth = 0) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === MOST_NESTING) return null;
  if (Symbol.iterator in value) return Array.from(value, (item) => plain(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, plain(v, depth + 1)]));
}

function describe(error) {
  const line = String(error?.stack).split(`${file}:`)[1]?.match(/^\d+/);
  const text = String(error).replace(/\s+/g, " ");
  return line ? `${text} (${path.basename(file)}, line ${line[0]})` : text;
}

async function answer(request) {
  try {
    const loaded = request.reload || !bot.names ? await load() : {};
    if (request.reload) return loaded;
    if (loaded.functions) throw new ReferenceError(`${name} is not a function`);
  } catch (error) {
    return { loadError: describe(error), startsGame: error instanceof StartsGame };
  }
  if (request.evaluate) return evaluate(request.evaluate);
  try {
    return await call(request);
  } catch (error) {
    return { error: describe(error), isTooSlow: error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" };
  }
}

(async () => {
  furnish();
  for (;;) {
    const reply = await answer(receive());
    bot.pageRead ??= page.readInMove();
    send({ ...reply, chance: bot.chance, pageRead: bot.pageRead });
  }
})();
