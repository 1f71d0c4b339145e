// Makes the page look like another browser's. `Pretence` in kinds/session/app_steps.py has the keys.

interface Pretence {
  lacks: (keyof typeof MEMBERS | "adapter" | "usage")[];
  refuses: ("adapter" | "device" | "estimate" | "storage")[];
  adapter: { name: string; f16: boolean; buffer_mb: number } | null;
  quota_mb: number | null;
  usage_mb: number;
  isolated: boolean;
}

const MB = 2 ** 20;
const MEMBERS = {
  webgpu: [Navigator.prototype, "gpu"],
  storage: [Navigator.prototype, "storage"],
  estimate: [StorageManager.prototype, "estimate"],
  opfs: [StorageManager.prototype, "getDirectory"],
  isolation: [window, "crossOriginIsolated"],
  "object-urls": [URL, "createObjectURL"],
  revoking: [URL, "revokeObjectURL"],
} as const;

const undos: (() => void)[] = [];
let devices = 0;

function change([owner, key]: readonly [object, string], to?: PropertyDescriptor): void {
  const original = Object.getOwnPropertyDescriptor(owner, key) ?? {};
  undos.unshift(() => Object.defineProperty(owner, key, original));
  if (to) Object.defineProperty(owner, key, to);
  else Reflect.deleteProperty(owner, key);
}

function refuse(): never {
  throw new DOMException("The browser refuses.", "SecurityError");
}

/** As Chromium 127 to 130 had it, with both ways to ask for its name. */
function describedAdapter(described: NonNullable<Pretence["adapter"]>, hasDevice: boolean) {
  const info = { vendor: described.name, architecture: "", device: "", description: "" };
  const limits = { maxStorageBufferBindingSize: described.buffer_mb * MB };
  return {
    info,
    limits,
    features: new Set(described.f16 ? ["shader-f16"] : []),
    requestAdapterInfo: async () => info,
    async requestDevice() {
      if (!hasDevice) refuse();
      devices += 1;
      return { limits, destroy: () => devices-- };
    },
  };
}

/** It replaces the pretence before it. */
export function pretend({ lacks, refuses, adapter, ...rest }: Pretence): void {
  for (const undo of undos.splice(0)) undo();
  const answer = (member: readonly [object, string], give: () => unknown) =>
    change(member, { value: async () => give() });
  const request = [GPU.prototype, "requestAdapter"] as const;
  if (adapter) answer(request, () => describedAdapter(adapter, !refuses.includes("device")));
  if (rest.quota_mb !== null) {
    const figures = { quota: rest.quota_mb * MB, usage: rest.usage_mb * MB };
    answer(MEMBERS.estimate, () => figures);
  }
  if (rest.isolated) change(MEMBERS.isolation, { value: true });
  if (refuses.includes("adapter")) answer(request, refuse);
  if (refuses.includes("estimate")) answer(MEMBERS.estimate, refuse);
  if (refuses.includes("storage")) change(MEMBERS.storage, { get: refuse });
  for (const name of lacks) {
    if (name === "adapter") answer(request, () => null);
    else if (name === "usage") answer(MEMBERS.estimate, () => ({ quota: MB }));
    else change(MEMBERS[name]);
  }
}

/** How many devices of a described adapter are not destroyed. */
export function openDevices(): number {
  return devices;
}
