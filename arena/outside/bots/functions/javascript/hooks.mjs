// Has Node's own loader take the text of some modules from arena, and not from the disk.
let texts = {};

export function initialize(byUrl) {
  texts = byUrl;
}

export function resolve(specifier, context, next) {
  return specifier in texts ? { url: specifier, shortCircuit: true } : next(specifier, context);
}

export function load(url, context, next) {
  if (url in texts) return { format: "module", source: texts[url], shortCircuit: true };
  return next(url, context);
}
