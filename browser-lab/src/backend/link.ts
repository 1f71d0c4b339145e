// The page's end of its WebSocket to the harness; `backends/browser/link.py` is the other.
// A text frame is a line of the backend protocol. A binary frame is a call or its result, in either
// direction: a JSON header, a newline, and any bytes.

import type { Transport } from "../protocol.ts";

export interface Payload<Value = unknown> {
  value?: Value;
  bytes?: Uint8Array;
}

export type Procedure = (value: never, bytes: Uint8Array) => Promise<Payload>;

interface Header {
  call?: string;
  crash?: string;
  id?: number;
  value?: unknown;
}

const NEWLINE = 10;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Link implements Transport {
  /** What the harness may call. */
  procedures: Record<string, Procedure> = {};
  readonly lines: AsyncIterable<string>;
  private readonly waiting = new Map<number | undefined, (result: Required<Payload>) => void>();
  private calls = 0;

  static async open(url: string): Promise<Link> {
    const socket = new WebSocket(url);
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onerror = () => reject(new Error("cannot connect to the harness"));
    });
    return new Link(socket);
  }

  private constructor(private readonly socket: WebSocket) {
    socket.binaryType = "arraybuffer";
    this.lines = new ReadableStream<string>({
      start: (lines) => {
        socket.onmessage = ({ data }) =>
          typeof data === "string" ? lines.enqueue(data) : void this.take(new Uint8Array(data));
      },
    });
  }

  send(line: string): void {
    this.socket.send(line);
  }

  call<Result>(name: string, { value, bytes }: Payload): Promise<Required<Payload<Result>>> {
    const id = this.calls++;
    this.post({ call: name, id, value }, bytes);
    return new Promise((resolve) => this.waiting.set(id, resolve as never));
  }

  /** The harness gives the case the verdict `crash`, and starts another browser. */
  crash(cause: unknown): void {
    this.post({ crash: (cause instanceof Error && cause.stack) || String(cause) });
  }

  private async take(frame: Uint8Array): Promise<void> {
    const end = frame.indexOf(NEWLINE);
    const { call, id, value }: Header = JSON.parse(decoder.decode(frame.subarray(0, end)));
    const bytes = frame.subarray(end + 1);
    if (call === undefined) {
      this.waiting.get(id)?.({ value, bytes });
      this.waiting.delete(id);
    } else {
      const result = await (this.procedures[call] as Procedure)(value as never, bytes);
      this.post({ value: result.value }, result.bytes);
    }
  }

  private post(header: Header, bytes: Uint8Array = new Uint8Array()): void {
    const head = encoder.encode(`${JSON.stringify(header)}\n`);
    const frame = new Uint8Array(head.length + bytes.length);
    frame.set(head);
    frame.set(bytes, head.length);
    this.socket.send(frame);
  }
}
