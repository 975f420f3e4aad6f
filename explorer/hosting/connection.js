// The browser's half of sockets.py. It runs before Bokeh connects, greets the server with the
// address, and when the connection is lost says so, waits, and comes back to the same step.
(() => {
  const NOTE = "!";
  const STEP_FIELDS = {memory: "step", compare: "cmp.step"};
  const BEAT_MS = 5000;  // The server is heard at least this often.
  const MOST_MISSED_BEATS = 4;
  const MOST_FAILED_RETURNS = 3;

  // This tab's own storage, which outlasts a reload. A browser may deny it, or it may be full.
  const stored = (name) => {
    try { return JSON.parse(sessionStorage.getItem(`htm-${name}`)); } catch { return null; }
  };
  const store = (name, value) => {
    try { sessionStorage.setItem(`htm-${name}`, JSON.stringify(value)); } catch { /* As above. */ }
  };

  const returns = stored("returns") ?? 0;  // Since the last page that drew anything.
  store("returns", 0);
  // Someone else's too-large link, pasted into this tab, must not open this tab's run.
  const samePage = returns || performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let [painted, missedBeats, lost] = [null, 0, false];

  const tab = () => new URLSearchParams(location.search).get("tab") ?? "memory";
  addEventListener("htm-painted", ({detail: step}) => { painted = {tab: tab(), step}; });

  function say(heading, text) {
    let dialog = document.getElementById("htm-connection");
    if (!dialog) {
      dialog = Object.assign(document.createElement("dialog"), {id: "htm-connection"});
      dialog.setAttribute("role", "alertdialog");
      dialog.style.cssText = "width: min(460px, 80vw); padding: 20px 24px; outline: none;"
        + "border: 1px solid var(--line, gray); border-radius: 8px; box-shadow: 0 0 0 100vmax #0006;"
        + "background: var(--card, Canvas); color: var(--ink, CanvasText);"
        + "font: 16px/1.5 Roboto, system-ui, sans-serif";
      dialog.append(document.createElement("strong"), document.createElement("div"));
      document.body.append(dialog);
      document.getElementById("loader")?.style.setProperty("visibility", "hidden");
      dialog.showModal();
    }
    dialog.setAttribute("aria-label", heading);
    [dialog.firstChild.textContent, dialog.lastChild.textContent] = [heading, text];
  }

  // While a run plays, the address lags the picture by up to a quarter of a second.
  function notePaintedStep() {
    const field = STEP_FIELDS[tab()];
    if (!field || painted?.tab !== tab() || !Number.isInteger(painted.step)) return;
    const fields = new URLSearchParams(location.search);
    fields.set(field, painted.step);
    history.replaceState(null, "", `?${fields}`);
  }

  async function status() {
    try {
      const answer = await fetch("status", {cache: "no-store", signal: AbortSignal.timeout(4000)});
      return await answer.json();
    } catch {
      return {};
    }
  }

  async function comeBack() {
    if (lost) return;
    lost = true;
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await pause(300);  // A page that is being left loses its socket too.
    notePaintedStep();
    const failures = painted ? 0 : returns;
    waiting();
    for (let {refusal} = await status(); refusal !== null; {refusal} = await status()) {
      if (refusal) say("Sorry, there is no room just now", `You are let in as soon as there is. ${refusal}`);
      else waiting();
      await pause(1000 + 1000 * Math.random());  // So that a class does not knock as one.
    }
    if (failures >= MOST_FAILED_RETURNS) {
      say("The server answers, but the app cannot connect", "Reload the page to try again. If this"
        + " lasts, tell the host: a proxy must pass websockets on, and --url must name this address.");
      return;
    }
    if (!painted) await pause(1000);
    store("returns", failures + 1);
    location.reload();
  }

  function waiting() {
    say("Reconnecting…", "The connection to the server was lost. Leave this page open: it comes"
      + " back to your step by itself.");
  }

  function watch(socket) {
    socket.addEventListener("open", () => {
      const aside = (samePage && stored("aside")) || {};
      socket.send(JSON.stringify({query: location.search.slice(1), aside, returning: returns > 0}));
    });
    socket.addEventListener("message", (event) => {
      missedBeats = 0;
      if (typeof event.data !== "string" || event.data[0] !== NOTE) return;
      event.stopImmediatePropagation();  // Bokeh would not know what to make of it.
      const note = JSON.parse(event.data.slice(1));
      if (note.aside) store("aside", note.aside);
    });
    socket.addEventListener("close", comeBack);
    // Wi-Fi that drops closes nothing. Beats are counted, not timed, as a busy page reads none.
    setInterval(() => {
      if (++missedBeats <= MOST_MISSED_BEATS) return;
      socket.close();
      comeBack();
    }, BEAT_MS);
  }

  window.WebSocket = class extends WebSocket {
    constructor(address, protocols) {
      super(address.split("?")[0], protocols);
      watch(this);
    }
  };
})();
