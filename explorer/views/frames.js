// The browser's half of frames.py: draws each frame as it comes, and then asks for the next.

export function receiveFrames(model, draw) {
  model.on("msg:custom", (message) => {
    if (!message.frame) return;
    requestAnimationFrame(() => {
      try {
        draw(JSON.parse(message.frame));
      } finally {
        model.send_msg({painted: true});
      }
    });
  });
  model.send_msg({painted: false});
}
