// Serves aimock, from the folder in argv[2], and prints its URL. It ends with its stdin.
import { createRequire } from "node:module";

const { LLMock } = createRequire(`${process.argv[2]}/`)("@copilotkit/aimock");
console.log(await new LLMock({ host: "127.0.0.1", port: 0 }).start());
process.stdin.on("end", () => process.exit()).resume();
