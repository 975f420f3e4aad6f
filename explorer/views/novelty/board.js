// The open bench, under its account and its tools. The site's replays draw with this too.
import {element} from "explorer/kit/js/dom.js";
import {createPatterns} from "explorer/views/novelty/patterns.js";
import {keyedList} from "explorer/views/novelty/pieces.js";
import {createPoints} from "explorer/views/novelty/points.js";
import {createRanking} from "explorer/views/novelty/ranking.js";
import {createStreams} from "explorer/views/novelty/series.js";

const BENCH_VIEWS = {points: createPoints, patterns: createPatterns, series: createStreams, leaderboard: createRanking};

// `send(name, text)` reports a gesture. Until `isCaughtUp()`, what the hand has done stays drawn.
export function createNoveltyBoard(send, isCaughtUp) {
  const [account, tools, holder] = [element("b"), element("div"), element("div", "holder")];
  const [failure, trouble] = [element("p", "failure"), Object.assign(element("p", "trouble"), {role: "alert"})];
  const arrange = keyedList(holder, (name) => BENCH_VIEWS[name](send, isCaughtUp));
  const root = element("div", "board", element("div", "account", account, tools), element("div", "picture", failure, trouble, holder));
  return {
    root,
    remove: () => arrange([]),
    show(parts) {
      const {view, scene} = parts;
      const [bench] = arrange(scene && !scene.trouble ? [view.bench] : []);
      const unpicked = !view.shown.length && view.bench !== "leaderboard";
      trouble.textContent = scene?.trouble ?? (unpicked ? "Tick a detector on the left." : "");
      failure.replaceChildren(...view.failure ? [element("b", "", view.failure[0]), " ", view.failure[1]] : []);
      account.textContent = bench?.account(parts) ?? "";
      if (tools.firstChild !== bench?.tools) tools.replaceChildren(bench?.tools ?? "");
      tools.hidden = !view.tools;
      bench?.show(parts);
    },
  };
}
