// The page that embeds this one, if that answers. The manual lists the messages.

export class Host {
  origin = null;

  /** Offer to talk. `handlers` has a function for each kind of message. */
  constructor(handlers) {
    if (parent === window) return;
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== parent || !Object.keys(handlers).includes(data?.cyflux)) return;
      this.origin = origin === "null" ? "*" : origin;
      handlers[data.cyflux](data);
    });
    parent.postMessage({ cyflux: "ready" }, "*");
  }

  tell(kind, content) {
    if (this.origin) parent.postMessage({ cyflux: kind, ...content }, this.origin);
  }
}
