// The offline replay: the board under a transport.
import {element} from "explorer/kit/js/dom.js";
import {createTransport, storedContent} from "explorer/kit/js/recording.js";
import {createBoard} from "explorer/tabs/memory/board.js";

const frames = await storedContent();
const [first, last] = [frames[0].step, frames.at(-1).step];
const board = createBoard({recorded: true});
const transport = createTransport(first, last, (step) => board.show(frames[step - first]));
document.body.append(element("main", "offline", transport.root, board.root));
transport.goTo(first);
