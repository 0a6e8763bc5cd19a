// The line to arena: each line of JSON on standard input gets one in reply.
"use strict";
const { readSync, writeSync } = require("node:fs");

const buffer = Buffer.alloc(65536);
const exit = process.exit.bind(process);

exports.receive = () => {
  let line = "";
  while (!line.endsWith("\n")) {
    const length = readSync(0, buffer);
    if (length === 0) exit();
    line += buffer.toString("ascii", 0, length);
  }
  return JSON.parse(line);
};

exports.send = (message) => writeSync(1, JSON.stringify(message) + "\n");
