// A real Slurm of one node, in a temporary folder and on free loopback ports.

import assert from "node:assert/strict";
import { lookup } from "node:dns/promises";
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { within } from "../deadline.ts";
import { Sandbox, until } from "../sandbox.ts";

/** Returns two ports that were free a moment ago. */
function freePorts(hostname: string) {
  using first = Deno.listen({ hostname, port: 0 }), second = Deno.listen({ hostname, port: 0 });
  return [first.addr.port, second.addr.port];
}

export class Slurm {
  readonly #box = new Sandbox();
  readonly #daemons: Deno.ChildProcess[] = [];
  /** What Slurm's commands need in their environment. */
  readonly env = { SLURM_CONF: this.#box.path("slurm.conf") };

  /** Starts the daemons, and waits until the node takes jobs. */
  async start() {
    const { dir } = this.#box;
    // The daemons can listen only on every address, or on that of the machine's name.
    const [host] = Deno.hostname().split(".");
    const { address } = await lookup(Deno.hostname(), 4);
    assert.match(address, /^127\./, `/etc/hosts must give ${host} a loopback address`);
    const [controllerPort, nodePort] = freePorts(address);
    const { username } = userInfo();
    this.#box.write(
      "slurm.conf",
      `ClusterName=test
SlurmctldHost=${host}(${address})
SlurmctldPort=${controllerPort}
SlurmdPort=${nodePort}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${dir}/munge.socket
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/spool
SlurmctldPidFile=${dir}/slurmctld.pid
SlurmdPidFile=${dir}/slurmd.pid
SlurmctldLogFile=${dir}/slurmctld.log
SlurmdLogFile=${dir}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=${host} NodeAddr=${address} CPUs=16
PartitionName=all Nodes=ALL Default=YES MaxTime=5
`,
    );
    // munged requires that everyone can reach its socket.
    Deno.chmodSync(dir, 0o755);
    await this.run("/usr/sbin/mungekey", `--keyfile=${dir}/munge.key`);
    const files = ["key", "pid", "seed"].map((kind) => `--${kind}-file=${dir}/munge.${kind}`);
    this.#spawn("munged", "--foreground", `--socket=${dir}/munge.socket`, ...files);
    await until(() => existsSync(`${dir}/munge.socket`), "munged");
    this.#spawn("slurmctld", "-D");
    this.#spawn("slurmd", "-D");
    await until(async () => await this.run("sinfo", "-ho", "%t") === "idle", () => this.#logs());
  }

  /** Runs a command that must succeed, and returns its output. */
  async run(...command: string[]) {
    const { code, stdout, stderr } = await this.#box.exec(command, { env: this.env });
    assert.equal(code, 0, `${stderr}\n${this.#logs()}`);
    return stdout.trim();
  }

  /** Waits until every task has ended. */
  async drain() {
    await until(async () => await this.run("squeue", "-h") === "", "the tasks to end");
  }

  async [Symbol.asyncDispose]() {
    using _box = this.#box;
    try {
      // A task outlives the daemons, so any that a failed test has left is cancelled first.
      if (this.#daemons.length === 3) {
        await this.run("scancel", "--partition=all");
        await this.drain();
      }
    } finally {
      for (const daemon of this.#daemons.toReversed()) await stop(daemon);
    }
  }

  #spawn(name: string, ...args: string[]) {
    const env = { ...this.#box.env, ...this.env };
    const options = { args, env, clearEnv: true, cwd: this.#box.dir };
    const streams = { stdin: "null", stdout: "null", stderr: "null" } as const;
    this.#daemons.push(new Deno.Command(`/usr/sbin/${name}`, { ...options, ...streams }).spawn());
  }

  #logs() {
    return ["slurmctld.log", "slurmd.log"].filter((log) => existsSync(this.#box.path(log)))
      .map((log) => `${log}:\n${this.#box.read(log)}`).join("\n");
  }
}

async function stop(daemon: Deno.ChildProcess) {
  const kill = setTimeout(() => daemon.kill("SIGKILL"), 10_000);
  // This sends SIGTERM, unless the daemon has ended already.
  await within(Promise.resolve(daemon[Symbol.asyncDispose]()), "a daemon to stop");
  clearTimeout(kill);
}
