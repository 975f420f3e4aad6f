// What the scripts find in the page, beyond the types that TypeScript knows.

interface Window {
  Bokeh: {documents: {_new_models?: Set<unknown>}[]};
  katex: {render(tex: string, into: HTMLElement, options: {output: string}): void};
}

interface Performance {
  getEntriesByType(type: "navigation"): PerformanceNavigationTiming[];
}
