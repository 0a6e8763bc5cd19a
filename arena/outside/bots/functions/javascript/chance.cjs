// A pick among a few options is arena's to make, so that a proof can follow each of them.
// Other draws, the clock and the system's entropy are chance that it can see, but cannot follow.
"use strict";
const { receive, send } = require("./channel.cjs");

const MOST_PICKS = 64; // in one move. Each waits for arena, which could not follow so many anyway.

let state = 0; // of the generator for all other draws, or null until it has a seed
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

function watchClocksAndEntropy() {
  const watch = (owner, key, use) => {
    owner[key] = new Proxy(owner[key], {
      apply(target, self, args) {
        exports.use ??= use;
        return Reflect.apply(target, self, args);
      },
      construct(target, args, kind) {
        if (args.length === 0) exports.use ??= use; // a date that is given is not the clock's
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

exports.install = () => {
  watchClocksAndEntropy();
  Object.assign(globalThis, { arenaPick });
  Math.random = random;
};

exports.endLoading = () => {
  if (state !== 0) exports.use ??= "it calls Math.random when it is loaded";
};

exports.startMove = (seed) => {
  [state, picks] = [seed ?? null, 0];
};
