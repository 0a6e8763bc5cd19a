// A bot's function, the instances that arena makes for it, and its variables.
// python/copy.py does the same for Python, and wiring.py says what each input is.
"use strict";

const isBoard = (value) => value?.arena === "board";

// Its value among the bot's variables, or undefined.
function lookUp(expression) {
  try {
    return arenaEvaluate(`(${expression})`);
  } catch {
    return undefined;
  }
}

class Bot {
  // `name` is a function's, or that of a class or an object and then its method's.
  constructor(name, boardIn, exported) {
    const [first, ...rest] = name.split(".");
    const own = [exported, exported.default].find((each) => each?.name === first);
    const found = lookUp(first) ?? own ?? exported[first];
    this.method = rest.pop();
    this.owner = this.method && rest.reduce((whole, key) => whole?.[key], found);
    const isOfInstances = typeof this.owner === "function" && !(this.method in this.owner);
    this.class = isOfInstances ? this.owner : null;
    this.function = this.method ? (this.class?.prototype ?? this.owner)?.[this.method] : found;
    const holder = boardIn.includes(".") && lookUp(boardIn.split(".")[0]);
    this.boardClass = typeof holder === "function" && holder !== this.owner ? holder : null;
    this.boardIn = boardIn;
    this.instances = new Map(); // by their arguments. Each lasts for a game.
    this.signatures = [this.function, this.class, this.boardClass].map(signatureOf);
  }

  // Make or find the objects of one call, and set their variables.
  stage(inputs) {
    const [, ofClass, ofBoardClass] = this.signatures;
    const stage = new Stage(this.boardIn, inputs.board);
    if (this.boardClass) {
      stage.holder = made(this.boardClass, ofBoardClass, inputs.board_class, inputs.board);
      stage.showBoard();
    }
    stage.instance = this.owner;
    if (this.class) {
      const key = JSON.stringify(inputs.constructor);
      if (!this.instances.has(key) || Object.values(inputs.constructor).some(isBoard)) {
        const board = stage.holder ?? inputs.board;
        this.instances.set(key, made(this.class, ofClass, inputs.constructor, board));
      }
      stage.instance = this.instances.get(key);
    }
    if (this.boardIn && !this.boardClass) stage.showBoard();
    for (const [name, value] of Object.entries(inputs.variables)) {
      stage.set(name, stage.resolved(value));
    }
    return stage;
  }

  call(stage, { arguments: given, keywords }) {
    const rest = given.map((each) => stage.resolved(each));
    const [[names]] = this.signatures;
    const values = names.map((key) => (Object.hasOwn(keywords, key) ? keywords[key] : rest.shift()));
    return this.function.call(stage.instance, ...values, ...rest);
  }
}

// All that one call can see.
class Stage {
  constructor(boardIn, board) {
    Object.assign(this, { boardIn, given: board, holder: null, instance: null });
  }

  board() {
    return this.boardIn ? this.get(this.boardIn) : this.given;
  }

  resolved(value) {
    return isBoard(value) ? (this.holder ?? this.board()) : value;
  }

  // Fill the old one if it can be, as other names may refer to it.
  showBoard() {
    const old = this.board();
    if (!Array.isArray(old) || !Array.isArray(this.given)) this.set(this.boardIn, this.given);
    else old.splice(0, old.length, ...this.given);
  }

  get(variable) {
    const [holder, name] = this.place(variable);
    return holder ? holder[name] : lookUp(name);
  }

  set(variable, value) {
    const [holder, name] = this.place(variable);
    if (holder) holder[name] = value;
    else if (isDeclared(name)) arenaEvaluate(`(arenaValue) => (${name} = arenaValue)`)(value);
    else globalThis[name] = value;
  }

  // The object that has it, unless it is a variable of the file, and its name there.
  place(variable) {
    const [first, ...rest] = variable.split(".");
    const objects = [this.holder, this.instance].filter(Boolean);
    let [holder, path] = [objects.find((each) => each.constructor?.name === first), rest];
    if (first === "this" || first === "self") holder = this.instance;
    else if (first !== "global" && !(holder && rest.length > 0)) {
      const otherwise = isDeclared(first) ? null : objects.at(-1);
      [holder, path] = [objects.find((each) => first in each) ?? otherwise, [first, ...rest]];
    }
    for (const key of path.slice(0, -1)) holder = holder ? holder[key] : arenaEvaluate(key);
    return [holder, path.at(-1)];
  }
}

function isDeclared(name) {
  try {
    arenaEvaluate(name);
    return true;
  } catch {
    return false;
  }
}

function made(kind, [names], given, board) {
  const values = names.map((name) => (Object.hasOwn(given, name) ? given[name] : undefined));
  return new kind(...values.map((value) => (isBoard(value) ? board : value)));
}

// The names of the parameters of a function or a class, and those that it needs.
function signatureOf(func) {
  if (typeof func !== "function") return null;
  let text = func.toString().replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "");
  if (/^class\b/.test(text)) {
    text = text.match(/\bconstructor\s*\(.*/s)?.[0];
    if (!text) return signatureOf(Object.getPrototypeOf(func));
  }
  const [, single, listed] = text.match(/^(?:async\s+)?([\w$]+)\s*=>|\((.*?)\)\s*(?:=>|\{)/s);
  const parts = (single ?? listed).replace(/\[.*?\]|\{.*?\}|\(.*?\)/gs, "").split(",");
  const names = parts.map((each) => each.split("=")[0].trim()).filter(Boolean);
  return [names, names.slice(0, func.length)];
}

module.exports = { Bot, lookUp };
