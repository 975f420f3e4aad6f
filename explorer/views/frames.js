// The browser's half of frames.py: draws each frame as it comes, and then asks for the next.

export function receiveFrames(model, draw) {
  model.on("msg:custom", (message) => {
    if (!message.frame) return;
    requestAnimationFrame(() => {
      try {
        const frame = JSON.parse(message.frame);
        draw(frame);
        window.dispatchEvent(new CustomEvent("htm-painted", {detail: frame.step}));
      } finally {
        model.send_msg({painted: true});
      }
    });
  });
  model.send_msg({painted: false});
}
