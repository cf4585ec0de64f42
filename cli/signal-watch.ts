// A worker that notes a signal in shared memory, where a thread that is too busy for its own
// listeners can see it.

const port = self as unknown as Worker;
port.onmessage = ({ data }: MessageEvent<{ codes: [Deno.Signal, number][]; seen: Int32Array }>) => {
  for (const [signal, code] of data.codes) {
    Deno.addSignalListener(signal, () => Atomics.store(data.seen, 0, code));
  }
};
