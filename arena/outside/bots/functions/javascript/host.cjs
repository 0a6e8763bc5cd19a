// Runs one function of a user's file for arena. function.py is the other end.
"use strict";
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const vm = require("node:vm");
const { Bot, lookUp } = require("./bot.cjs");
const chance = require("./chance.cjs");
const { receive, send } = require("./channel.cjs");
const { runScripts } = require("./loading.cjs");
const p5 = require("./p5.cjs");
const page = require("./page.cjs");
const { Exit, NeedsPerson, install, nextTimer, timers } = require("./surroundings.cjs");

const MOST_NESTING = 5; // of an answer
const MOST_TIMERS = 1000; // in one move

let bot = null;
let pageRead; // the first thing that a move has read from its page

async function load({ load: scripts, name, boardIn, hasP5 }) {
  const files = scripts.map((script) => script.file);
  if (!bot) {
    try {
      if (hasP5) p5.install();
      const exported = await runScripts(scripts);
      page.finishLoading();
      await new Promise(setImmediate);
      bot = new Bot(name, boardIn, exported);
    } catch (error) {
      const hasPage = page.wasUsed() || scripts.some((script) => script.kind === "classic");
      const mayGoOn = hasPage || error instanceof NeedsPerson || error instanceof Exit;
      return { loadError: describe(error, files), mayGoOn, places: placesOf(error) };
    }
    chance.endLoading();
    Object.assign(bot, { files, pageRead: page.readWhileLoading() });
  }
  return bot.signatures[0] ? { signatures: bot.signatures, pageRead: bot.pageRead } : {};
}

const timedCall = new vm.Script("arenaCall()");

function within(seconds, func) {
  globalThis.arenaCall = func;
  return timedCall.runInThisContext(seconds ? { timeout: 1000 * seconds } : {});
}

async function call(request) {
  if (request.isNewGame) bot.instances.clear();
  chance.startMove(request.seed);
  const stage = within(request.seconds, () => bot.stage(request));
  page.readWhileLoading(); // a constructor is a part of the set-up
  timers.clear();
  const moveMade = () => plain([request.moveIn && stage.get(request.moveIn), stage.board()]);
  const reply = {};
  try {
    const before = JSON.stringify(moveMade());
    const result = within(request.seconds, () => bot.call(stage, request));
    const hasMoved = () => JSON.stringify(moveMade()) !== before;
    reply.answer = plain(await afterPauses(result, hasMoved, request.seconds));
  } catch (error) {
    if (!(error instanceof NeedsPerson || error instanceof Exit)) throw error;
    reply.interruption = [describe(error, bot.files), error instanceof NeedsPerson];
  }
  const [move, board] = moveMade();
  return { ...reply, board, ...(request.moveIn && { answer: move }) };
}

// Fire its timers, until it has answered or moved.
async function afterPauses(result, hasMoved, seconds) {
  let isPending = result instanceof Promise;
  if (isPending) result.finally(() => (isPending = false)).catch(() => {});
  else if (result !== undefined) return result;
  for (let fired = 0; fired < MOST_TIMERS && (isPending || timers.size > 0); fired++) {
    await new Promise(setImmediate);
    if (timers.size === 0 || (!isPending && (hasMoved() || (await result) !== undefined))) break;
    if (isPending && timers.size > 1) chance.use ??= "it races a timer";
    within(seconds, nextTimer().fire);
  }
  return result;
}

// What JSON can hold of a value, which may refer to itself.
function plain(value, depth = 0) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === MOST_NESTING) return null;
  if (Symbol.iterator in value) return Array.from(value, (item) => plain(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, plain(v, depth + 1)]));
}

// The file and the line of each call that led to an error, from the innermost.
function placesOf(error) {
  const frames = String(error?.stack).matchAll(/^ +at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/gm);
  const asPath = (file) => (file.startsWith("file:") ? fileURLToPath(file) : file);
  return Array.from(frames, ([, file, line]) => [asPath(file), Number(line)]);
}

function describe(error, files) {
  const [, ...ofSyntaxError] = String(error?.stack).match(/^(.+):(\d+)\n/) ?? [];
  const [file, line] = [...placesOf(error), ofSyntaxError].find(([f]) => files.includes(f)) ?? [];
  const text = String(error).replace(/\s+/g, " ");
  return file ? `${text} (${path.basename(file)}, line ${line})` : text;
}

async function answer(request) {
  if (request.load) return load(request);
  if (request.evaluate) return { value: plain(lookUp(request.evaluate)) };
  const reply = await call(request).catch((error) => ({
    error: describe(error, bot.files),
    isTooSlow: error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT",
  }));
  return { ...reply, pageRead: (pageRead ??= page.readInMove()) };
}

(async () => {
  process.argv.splice(2);
  process.on("unhandledRejection", () => {}); // as of a game that started in an async function
  Error.stackTraceLimit = 100;
  globalThis.arenaEvaluate = vm.runInThisContext; // until a script puts its own in place
  install();
  page.install();
  chance.install();
  for (;;) send({ ...(await answer(receive())), chance: chance.use });
})();
