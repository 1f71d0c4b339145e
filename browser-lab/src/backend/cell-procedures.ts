// What `backends/browser/cells.py` calls to drive cell VMs in the page.

import { CellInstance } from "./cell-vm.ts";
import type { Link, Payload, Procedure } from "./link.ts";

/** Fuel is text, since it has 64 bits. */
interface Order {
  slot: number;
  fuel: string;
}

type Action = (instance: CellInstance, bytes: Uint8Array, order: Order) => Promise<Payload>;

export function cellProcedures(link: Link): Record<string, Procedure> {
  let module: WebAssembly.Module;
  const instances = new Map<number, CellInstance>();
  const host = async (bytes: Uint8Array) => (await link.call("host", { bytes })).bytes;

  const onInstance = (action: Action) => (order: Order, bytes: Uint8Array) =>
    action(instances.get(order.slot) as CellInstance, bytes, order).catch((error) => ({
      value: { trap: String(error) },
    }));

  return {
    async compileVm(_: null, wasm) {
      module = await WebAssembly.compile(wasm.slice());
      return {};
    },
    async openVm({ slot }: Order) {
      instances.set(slot, await CellInstance.of(module));
      return {};
    },
    reset: onInstance(async (instance) => {
      instance.reset();
      return {};
    }),
    resetWith: onInstance(async (instance, variables) => ({
      bytes: instance.resetWith(variables),
    })),
    runCell: onInstance(async (instance, source, order) => {
      const { outcome, fuel } = await instance.run(source, BigInt(order.fuel), host);
      return { value: { fuel: fuel?.toString() }, bytes: outcome };
    }),
  };
}
