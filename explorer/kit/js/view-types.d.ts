// The contract between a tab's view.js and its host, which is the app or the static site.

/** What `createView`, the export of a view.js, is given. */
export interface Host {
  /** Calls an action of the tab's controller. On the static site, only "seek" does anything. */
  act(name: string, ...args: unknown[]): void;
  /** Whether the link or the lesson leaves this control in view. */
  shows(name: string): boolean;
  /** The element of one of the spec's `stills`. It fills the box that it is put in. */
  still(name: string): HTMLElement;
  /** True on the static site. */
  recorded: boolean;
}

/** What `createView` returns. An element with `data-hide="name"` is hidden along with that name. */
export interface View<Frame = Record<string, unknown>, Report = Record<string, unknown>> {
  root: HTMLElement;
  /** `current` is false for a frame that was made before the view's latest gesture. */
  show(frame: Frame, current: boolean): void;
  report?(report: Report): void;
  remove?(): void;
}

/** A label, the share that is done if known, and whether the tab only waits for the visitor. */
export type Status = [label: string, share: number | null, waiting: boolean];

/** What host.py sends with each frame. */
export interface About {
  status: Status | null;
  heard: number;
  hidden?: string[];
  /** All keys of the frame, if it has only those that changed. */
  keys?: string[];
}

declare global {
  interface Window {
    katex: {render(tex: string, into: HTMLElement, options: object): void};
  }
}
