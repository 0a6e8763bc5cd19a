// Commands that work when they are pasted, in whichever folder the user's terminal is.

// A path from the report's own folder, as a word for the shell. The page holds no path of the
// user's, but one that is opened as a file knows where it is.
function pathTo(place) {
  const parts = `${document.body.dataset.home}/${place}/`.split("/").map(encodeURIComponent);
  const url = new URL(parts.join("/"), location.href);
  const isWindows = /^\/[A-Z]:/i.test(url.pathname) || (url.protocol === "file:" && url.host !== "");
  let path = decodeURIComponent(url.pathname).replace(/(.)\/$/, "$1");
  if (url.protocol !== "file:") path = `${document.body.dataset.home}/${place}`.replace(/^\.\//, "");
  else if (isWindows) return `"${url.host ? `//${url.host}${path}` : path.slice(1)}"`;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function replayCommand(id) {
  const runs = JSON.parse(document.body.dataset.runs);
  const step = Number(document.body.dataset.idStep) || Infinity;
  if (runs.length === 0) return `arena.replay(games, ${id})`; // of a table, in Python
  return `arena replay ${pathTo(runs[Math.floor(id / step)])} ${id % step}`;
}

for (const command of document.querySelectorAll("pre[data-folder]")) {
  command.prepend(`cd ${pathTo(command.dataset.folder)} && `);
}

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const text = button.parentElement.querySelector("pre");
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text); // a page that is served over plain HTTP has no clipboard
      button.textContent = "Selected: now copy it";
    }
  });
}
