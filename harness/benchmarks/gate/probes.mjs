// What an instrumented module calls. See `Module.instrumented` in source.py.

const reached = new Set();
const firsts = new Map();

globalThis.reached = (probe) => reached.add(probe);

globalThis.operand = (probe, isSecond, value) => {
  const first = firsts.get(probe);
  firsts.set(probe, value);
  const areNumbers = typeof first === "number" && typeof value === "number";
  if (isSecond && !(areNumbers && Math.abs(first - value) > 1)) reached.add(probe);
  return value;
};

/** The probes reached since the last call, as one line. */
globalThis.takeProbes = () => {
  const line = `${[...reached].join(" ")}\n`;
  reached.clear();
  return line;
};
