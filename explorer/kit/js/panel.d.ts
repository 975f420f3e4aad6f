// What Panel gives to the `render` function of a JSComponent.

/** `Params` are the component's parameters, and `Message` is what its `_send_msg` sends. */
export type Model<Params = object, Message = unknown> = Params & {
  on(event: "msg:custom", listener: (message: Message) => unknown): void;
  on(event: "remove" | "after_render" | keyof Params, listener: () => unknown): void;
  send_msg(message: object): void;
};
