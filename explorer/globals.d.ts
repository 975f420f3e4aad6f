// What the scripts find in the page, beyond the types that TypeScript knows.

interface Window {
  Bokeh: {documents: {_new_models?: Set<unknown>}[]};
}

interface Performance {
  getEntriesByType(type: "navigation"): PerformanceNavigationTiming[];
}
