// The arithmetic that p5.js gives to a sketch. What the sketch draws is dropped.
"use strict";

const DRAWING = `createCanvas background clear fill noFill stroke noStroke strokeWeight line rect
  ellipse circle text textSize textAlign loop noLoop redraw frameRate`;

const numbersIn = (values) => (Array.isArray(values[0]) ? values[0] : values);

function random(low, high) {
  if (Array.isArray(low)) return low[arenaPick(low.length)];
  if (high === undefined) return Math.random() * (low ?? 1);
  return Math.min(low, high) + Math.random() * Math.abs(high - low);
}

exports.install = () => {
  const { abs, ceil, exp, floor, log, pow, sqrt } = Math;
  Object.assign(globalThis, { abs, ceil, exp, floor, log, pow, sqrt, random });
  globalThis.max = (...values) => Math.max(...numbersIn(values));
  globalThis.min = (...values) => Math.min(...numbersIn(values));
  globalThis.round = (value, digits = 0) => Math.round(value * 10 ** digits) / 10 ** digits;
  for (const name of DRAWING.split(/\s+/)) globalThis[name] = () => {};
};
