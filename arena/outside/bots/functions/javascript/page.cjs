// A blank page for a script that expects one. It takes any use, and knows what was read from it.
//
// Every part of it is a proxy. A comparison with a proxy cannot be seen, so a part counts as read
// if the script obtained it, and then neither called it, set something on it, nor took a part of it.
"use strict";

const ROOTS = `document localStorage sessionStorage location alert confirm $ jQuery Audio
  addEventListener requestAnimationFrame Image getComputedStyle`.split(/\s+/);
// Calls that only change the page. jQuery's do when they are given a value.
const WRITES = new RegExp(
  "(^|\\.)(add|remove|toggle|append|prepend|insert|replace|set|clear|fill|stroke|draw|begin|" +
    "move|line|arc|play|pause|show|hide|fade|alert|focus|click|request)\\w*\\(\\d+\\)$|" +
    "\\.(text|html|val)\\(1\\)$|\\.(css|attr|prop|on)\\(2\\)$",
);
// While it loads, a script keeps many elements for later. These are what a person sets.
const INPUTS = new RegExp(
  "\\.(value\\w*|checked|selected\\w*|innerText|innerHTML|textContent|className)$|" +
    "\\.(val|text|html)\\(0\\)|\\.(getAttribute|attr|prop|data|is|hasClass|contains)\\(1\\)|" +
    "\\.dataset\\.|^location\\.|^confirm|Storage\\.(?!setItem|removeItem|clear)",
);

const unused = new Set(); // of parts, each with its path, such as document.querySelector(1).value

const loadHandlers = [];
let wasUsed = false;

function noteLoadHandler(path, [first, second]) {
  const isListener = first === "DOMContentLoaded" || first === "load";
  const handler = isListener ? second : /^(\$|jQuery)$|\.ready$/.test(path) && first;
  if (typeof handler === "function") loadHandlers.push(handler);
}

function part(path) {
  const self = { path };
  const next = (suffix) => {
    wasUsed = true;
    unused.delete(self);
    return part(path + suffix);
  };
  const read = (value) => {
    unused.add(self);
    return value;
  };
  unused.add(self);
  return new Proxy(function () {}, {
    get(_, key) {
      if (key === Symbol.toPrimitive) return read(() => "");
      if (key === Symbol.iterator) return read(() => [].values());
      if (key === "length") return read(0);
      return key === "then" ? undefined : next(`.${String(key)}`);
    },
    has: (target, key) => read(key in target),
    set: () => unused.delete(self) || true,
    apply(_, __, args) {
      noteLoadHandler(path, args);
      return next(`(${args.length})`);
    },
    construct: (_, args) => next(`(${args.length})`),
  });
}

// A variable that the window lacks may be one that another script of the page sets.
const window = new Proxy(globalThis, {
  get(target, key) {
    if (!(key in target)) unused.add({ path: `window.${String(key)}` });
    return target[key];
  },
  set: (target, key, value) => Reflect.set(target, key, value),
});

exports.install = () => {
  for (const name of ROOTS) {
    Object.defineProperty(globalThis, name, { value: part(name), writable: true, configurable: true });
  }
  globalThis.window = window;
  unused.clear();
};

exports.wasUsed = () => wasUsed;

exports.finishLoading = () => {
  for (const handler of loadHandlers) handler(globalThis.$);
  globalThis.onload?.(part("event"));
};

// The first part since the last look for which `isRead` holds, if there is one.
function firstRead(isRead) {
  const path = Array.from(unused, (each) => each.path).find(isRead);
  unused.clear();
  return path?.replace(/\(0\)/g, "()").replace(/\(\d+\)/g, "(...)");
}

exports.readWhileLoading = () => firstRead((path) => INPUTS.test(path));
exports.readInMove = () => firstRead((path) => !WRITES.test(path));
