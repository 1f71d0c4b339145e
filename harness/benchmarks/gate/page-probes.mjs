// Follows probes.mjs into each page of the session backend. A case may load its page anew.

if (self === top) {
  const takeOwn = globalThis.takeProbes;
  addEventListener("pagehide", () => sessionStorage.setItem("probes", globalThis.takeProbes()));
  globalThis.takeProbes = () => {
    const earlier = sessionStorage.getItem("probes") ?? "";
    sessionStorage.clear();
    return earlier + takeOwn();
  };
}
