// The browser's half of frames.py: asks for the next frame only when it comes to paint one.

export function receiveFrames(model, draw) {
  model.on("msg:custom", (message) => {
    if (!message.frame) return;
    requestAnimationFrame(() => {
      // Said first, so that the server makes the next frame while this one is drawn.
      model.send_msg({painted: true});
      draw(JSON.parse(message.frame));
    });
  });
  model.send_msg({painted: false});
}
