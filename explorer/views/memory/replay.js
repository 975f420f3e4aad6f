import {element} from "explorer/kit/js/dom.js";
import {createTransport, storedContent} from "explorer/views/recording.js";
import {createBoard} from "explorer/views/memory/board.js";

const recorded = await storedContent();
const [firstStep, replayBoard] = [recorded[0].step, createBoard()];
const transport = createTransport(firstStep, recorded.at(-1).step, (step) => replayBoard.show(recorded[step - firstStep]));
document.body.append(element("main", "scenery", transport.root, replayBoard.root));
transport.goTo(firstStep);
