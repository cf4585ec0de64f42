import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";
import { shellWords } from "../terminal.ts";

const EXAMPLES = join(ROOT, "docs/examples");
const PYTHON = Deno.env.get("GYMNASIUM_PYTHON") ?? "python3";

/** The block of code in docs/bots/training.md that holds `text`. */
function recipe(text) {
  const blocks = Deno.readTextFileSync(join(ROOT, "docs/bots/training.md")).split(/^```.*\n/m);
  return blocks.find((block, i) => i % 2 === 1 && block.includes(text));
}

const PRELUDE = `
import multiprocessing, signal
import gymnasium as gym, numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence
from reprise_gym import Env, Error, VectorEnv

def fails(kind, words, call, *args, **named):
    try:
        call(*args, **named)
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no error with {words!r}")
`;

/** Runs Python, which must succeed without a warning, with `reprise` on its path. */
async function python(box, args, PYTHONPATH = join(ROOT, "bench/env")) {
  box.write("bin/reprise", `#!/bin/sh\nexec ${shellWords(REPRISE)} "$@"\n`);
  Deno.chmodSync(box.path("bin/reprise"), 0o755);
  const env = { PATH: `${box.path("bin")}:${box.env.PATH}`, PYTHONPATH };
  // Training a policy takes minutes on a slow machine.
  const deadlineMs = 600_000;
  const result = await box.exec([PYTHON, "-B", "-W", "error", ...args], { env, deadlineMs });
  assert.equal(result.code, 0, result.stderr);
  assert.doesNotMatch(result.stderr, /Warning|Traceback/);
  return result.stdout;
}

const program = (box, text) => python(box, [box.write("program.py", PRELUDE + text)]);

Deno.test("pip installs the module, and the manual's first program runs with it", async () => {
  using box = new Sandbox();
  // A copy, as pip leaves its working files beside the source.
  cpSync(join(ROOT, "bench/env"), box.path("bench/env"), { recursive: true });
  const offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", "site"];
  const pip = await box.exec([
    PYTHON,
    "-m",
    ...recipe("pip install").trim().split(" "),
    ...offline,
  ]);
  assert.equal(pip.code, 0, pip.stderr);
  const text = `${recipe("import reprise_gym")}print(reprise_gym.__file__, observations.shape)`;
  assert.match(
    await python(box, ["-c", text], "site"),
    /site.reprise_gym.__init__\.py \(1024, 9\)/,
  );
});

Deno.test("the three games and the manual's own game pass check_env", async () => {
  using box = new Sandbox();
  box.write("dice.ts", recipe('id: "dice"'));
  const printed = await program(
    box,
    `
for game in "flappy", "fury", "oregon", "dice.ts":
    with Env(game, reprise=${JSON.stringify(REPRISE)}, render_mode="ansi") as env:
        check_env(env)
        _, info = env.reset(seed=2**70 + 5)
        assert info["seed"] == 5
        total, ended = 0, False
        while not ended:
            assert (env.action_masks() == info["action_mask"]).all()
            _, reward, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
            assert not info["refused"]
            total += reward
        assert total == info["score"] and isinstance(info["ending"], str)
        fails(gym.error.ResetNeeded, "has ended", env.step, 0)
        screen = env.render()
print(screen)
`,
  );
  assert.match(printed, /^You have \d+ of 21\.\n$/);
});

Deno.test("a VectorEnv is Gymnasium's own vector of Envs, under its wrappers too", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
from gymnasium.wrappers import vector as wrappers

def wrap(envs):
    envs = wrappers.RecordEpisodeStatistics(envs)
    envs = wrappers.NormalizeReward(wrappers.ClipReward(envs, -5, 5))
    return wrappers.NormalizeObservation(wrappers.FlattenObservation(envs))

for game in "Flappy", "Oregon":
    both = [
        gym.make_vec(f"reprise_gym:reprise/{game}-v0", 3, mode, max_steps=90, render_mode="ansi")
        for mode in (None, "sync")
    ]
    assert isinstance(both[0], VectorEnv) and both[0].action_space == both[1].action_space
    ours, theirs = (wrappers.DictInfoToList(wrap(envs)) for envs in both)
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4))
    episodes = 0
    for step in range(400):
        actions = ours.action_space.sample()
        (*mine, my_info), (*other, other_info) = ours.step(actions), theirs.step(actions)
        assert all(np.allclose(a, b) for a, b in zip(mine, other))
        episodes += sum("episode" in info for info in my_info)
        for info in my_info + other_info:
            info.get("episode", {}).pop("t", None)
        np.testing.assert_equal(my_info, other_info)
    assert episodes > 9 and ours.render() == theirs.render()
    mask = np.array([False, True, False])
    mine, other = (envs.reset(seed=[1, 2, 3], options={"reset_mask": mask})[0] for envs in both)
    assert (mine == other).all()
    ours.close(), theirs.close()
`,
  );
});

Deno.test("NumPy values will do, results are the caller's, and errors name their cause", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
options = {"level": np.str_("medium"), "nuke": np.bool_(True)}
with VectorEnv("fury", np.int64(2), options=options, max_steps=np.int32(9)) as envs:
    fails(gym.error.ResetNeeded, "call reset", envs.step, [0, 0])
    first, info = envs.reset(seed=np.array([8, 3]))
    kept = first.copy()
    assert info["seed"].tolist() == [8, 3] and info["action_mask"].sum() == 98 and first[0, -1] == 1
    fails(Error, 'Did you mean "level"', envs.reset, options={"levle": "hard"})
    fails(TypeError, "cannot hold a set", envs.reset, options={"level": set()})
    fails(ValueError, "list of seeds", envs.reset, seed=[1])
    for actions, words in ([0], "2 whole"), ([.5, 1], "2 whole"), ([0, -1], "-1"), ([2**16, 0], "65536"):
        fails(ValueError, words, envs.step, actions)
    assert envs.step([0, 99])[4]["refused"].tolist() == [False, True]
    assert (first == kept).all() and envs.action_masks().sum(axis=1)[1] == 49
    assert envs.reset(options={"level": np.array("hard")})[1]["action_mask"].all()

with Env("flappy", options={"p_skin": "8"}, render_mode="ansi") as env:
    env.reset(seed=np.int64(1), options={"high": np.int8(3), "speed_h": np.float32(2)})
    assert env.render().splitlines()[-4].startswith("8")
    seeds = set()
    for _ in range(2):
        env.np_random = np.random.default_rng(5)
        seeds |= {env.reset()[1]["seed"], env.reset()[1]["seed"]}
    assert len(seeds) == 2

fails(Error, 'Did you mean "flappy"', Env, "flapy")
fails(Error, "2 seats, and this environment is for one player: use", Env, "duel")
fails(TypeError, "recrod", Env, "fury", recrod=True)
fails(Error, "words declares no observation", Env, ${JSON.stringify(join(EXAMPLES, "words.ts"))})
fails(Error, "from 1 to 65536", VectorEnv, "fury", 0)
fails(Error, "cannot run './absent'", Env, "fury", reprise=["./absent"])
fails(Error, "exited with code 1", Env, "fury", reprise=["false"])
fails(ValueError, "render_mode", Env, "fury", render_mode="film")
`,
  );
});

Deno.test("workers, forked or spawned, make or inherit environments", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
def inherit(env, results, release):
    fails(gym.error.ResetNeeded, "call reset", env.step, 0)
    results.put(env.reset(seed=8)[1]["seed"])
    env.close()
    release.wait()

if __name__ == "__main__":
    for method in "fork", "spawn":
        envs = gym.vector.AsyncVectorEnv([lambda: Env("fury")] * 2, context=method)
        envs.reset(seed=3)
        assert envs.step(np.array([0, 1]))[4]["seed"].tolist() == [3, 4]
        envs.close()

        context = multiprocessing.get_context(method)
        env, idle, results, release = Env("fury"), Env("fury"), context.SimpleQueue(), context.Event()
        env.reset(seed=1)
        worker = context.Process(target=inherit, args=(env, results, release), daemon=True)
        worker.start()
        assert results.get() == 8 and env.step(0)[4]["seed"] == 1
        # A forked worker holds the pipes of both, and is still running.
        child = idle._games._process._child
        env.close(), idle.close()
        assert child.returncode == 0
        release.set()
        worker.join()
        assert worker.exitcode == 0
`,
  );
});

Deno.test("after an interrupt or the death of reprise, a reset begins again", async () => {
  using box = new Sandbox();
  const slow = "encode({ total }) { for (const t = Date.now(); total && Date.now() < t + 600;); ";
  box.write("slow.ts", recipe('id: "dice"').replace(/encode: .*/, `${slow} return [0]; },`));
  await program(
    box,
    `
env = Env("slow.ts")
env.reset()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
fails(KeyboardInterrupt, "", env.step, 0)
fails(gym.error.ResetNeeded, "call reset", env.step, 1)
env.reset()
env._games._process._child.kill()
fails(Error, "reprise has stopped", env.step, 1)
env.reset()
assert env.step(1)[4]["ending"] == "held"
`,
  );
});

Deno.test("a recorded episode can be replayed at once, and none is lost at exit", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
import json, subprocess
envs = VectorEnv("oregon", 4, record=True, db="own.db", reaction_ms=4000)
_, info = envs.reset(seed=1)
while "session" not in info:
    *_, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
i = info["_session"].argmax()
command = ["reprise", "replay", info["session"][i], "--db", "own.db", "--headless", "--json"]
replayed = json.loads(subprocess.check_output(command))
assert all(replayed[key] == info[key][i] for key in ("seed", "score", "ending")), replayed
`,
  );
  const seeds = box.sql("SELECT seed FROM sessions ORDER BY seed", box.path("own.db"));
  assert.deepEqual(seeds.map(({ seed }) => seed), [1, 2, 3, 4]);
  await box.ok(["verify", "--all", "--db", "own.db"]);
});

Deno.test("train_flappy.py makes a policy with which policy-bot.ts beats simple", async () => {
  using box = new Sandbox();
  await python(box, [join(EXAMPLES, "train_flappy.py")]);
  const bots = ["--bot", "simple", join(EXAMPLES, "policy-bot.ts"), "--allow", "read=policy.json"];
  const { differences } = await box.json(["eval", "flappy", ...bots, "--seeds", "1..200"]);
  assert.ok(differences[0].interval[0] > 0, JSON.stringify(differences));
});

Deno.test("flappy_env.py passes check_env over JSON lines", async () => {
  using box = new Sandbox();
  const text = `
import gymnasium
from gymnasium.utils.env_checker import check_env
with gymnasium.make("flappy_env:Flappy-v0") as env:
    check_env(env.unwrapped)

def episode(policy, **settings):
    with gymnasium.make("Flappy-v0", **settings) as env:
        observation, info = env.reset(seed=2**70)
        total, ends = 0, [False]
        while not any(ends):
            observation, reward, *ends, info = env.step(policy(*observation))
            total += reward
        assert total == info["score"]
        print(total > 0, *ends)

episode(lambda *_: 0)
episode(lambda high, pull, lifts, column, gap: int(lifts == 0 and 2 * high < gap), max_steps=150)
`;
  assert.equal(await python(box, ["-c", text], EXAMPLES), "False True False\nTrue False True\n");
});

Deno.test("make and make_vec take their usual arguments, with no other library", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
import sys
ID = "reprise_gym:reprise/Fury-v0"
with gym.make(ID, render_mode="rgb_array_list", max_episode_steps=2) as env:
    env.reset(seed=1)
    assert [env.step(action)[3] for action in (0, 1)] == [False, True]
    first, _, last = env.render()
    assert first.shape == (288, 640, 3) and first.dtype == np.uint8 and (first != last).any()
    assert (first[..., 0] != first[..., 2]).any(), "it is in colour"
for mode in None, "sync":
    given = {"max_episode_steps": 2, "disable_env_checker": True, "render_mode": "rgb_array"}
    envs = gym.make_vec(ID, 2, mode, **given)
    envs.reset(seed=1)
    assert [envs.step([action] * 2)[3].all() for action in (0, 1)] == [False, True]
    assert (envs.render()[0] == last).all()
    envs.close()
assert not {"pettingzoo", "stable_baselines3", "torch", "PIL"} & set(sys.modules)
`,
  );
});

Deno.test("an agent in Python reads the screen, and its notes are stored under its name", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
with Env("fury", record=True, text=True, player="Reader") as env:
    _, info = env.reset(seed=1)
    assert "tank" in info["instructions"] and "F U R Y" in info["screen"]
    for action, note in enumerate(["corner", {"q": np.float32(0.5)}, float("nan"), "é" * 10**7]):
        *_, info = env.step(action, note)
    assert "instructions" not in info and "\\x1b" not in info["screen"]
with VectorEnv("fury", 2, record=True, text=True) as envs:
    envs.reset(seed=1)
    fails(ValueError, "list of 2", envs.step, [0, 0], "ab")
    assert len(set(envs.step([0, 1], [None, "second"])[4]["screen"])) == 2
`,
  );
  const sql =
    `SELECT player, substr(note, 1, 12) note, cut FROM sessions JOIN step_notes ON session = key
    ORDER BY key, step`;
  assert.deepEqual(box.sql(sql).map(Object.values), [
    ["Reader", '"corner"', 0],
    ["Reader", '{"q":0.5}', 0],
    ["Reader", '"nan"', 0],
    ["Reader", `"${"é".repeat(11)}`, 1],
    ["env", null, 0],
    ["env", '"second"', 0],
  ]);
});

Deno.test("games with seats pass PettingZoo's tests, and a match can be watched", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
import json, subprocess, warnings
from reprise_gym.pettingzoo import AECEnv

with warnings.catch_warnings():
    # The tests import games of PettingZoo's own, in a way that it has deprecated.
    warnings.simplefilter("ignore", DeprecationWarning)
    from pettingzoo.test import api_test, render_test, seed_test
# api_test excuses only PettingZoo's own games for a mask beside the observation, or an empty board.
warnings.filterwarnings("ignore", "Observation (is not a NumPy|space for each|numpy array is all z)")
for game in "duel", ${JSON.stringify(join(EXAMPLES, "connect-four.ts"))}:
    with AECEnv(game) as env:
        api_test(env)
    seed_test(lambda: AECEnv(game))
fails(Error, "fury is for one player", AECEnv, "fury")

with AECEnv("duel", max_steps=2, text=True, render_mode="rgb_array") as env:
    fails(gym.error.ResetNeeded, "call reset", env.step, 0)
    fails(Error, 'Did you mean "level"', env.reset, options={"levle": "easy"})
    env.reset(seed=1)
    assert not env.observe("player_1")["action_mask"].any() and env.render().ndim == 3
    env.step(0)
    assert env.agent_selection == "player_0" and env.infos["player_0"]["refused"]
    env.step(300)
    assert all(env.truncations.values())
    assert env.infos["player_0"]["screen"] != env.infos["player_1"]["screen"]

${recipe("import AECEnv")}
command = ["reprise", "replay", info["session"], "--headless", "--json"]
replayed = json.loads(subprocess.check_output(command))
assert replayed["ending"] == info["ending"] and replayed["scores"][int(agent[-1])] == reward
`,
  );
  assert.deepEqual(box.sql("SELECT player FROM seats ORDER BY seat").map(Object.values).flat(), [
    "new",
    "old",
  ]);
  await box.ok(["verify", "--all"]);
});

Deno.test("the VecEnv is Stable-Baselines3's own vector of Envs, and PPO trains on it", async () => {
  using box = new Sandbox();
  await program(
    box,
    `
from stable_baselines3.common.env_util import make_vec_env
${recipe("import VecEnv").replace("1_000_000", "3 * 64 * 32")}
assert model.num_timesteps == 3 * 64 * 32 and model._n_updates == 30 and model.ep_info_buffer

settings = {"max_steps": 10, "render_mode": "rgb_array"}
ours = VecEnv("fury", 2, **settings)
theirs = make_vec_env("reprise_gym:reprise/Fury-v0", 2, env_kwargs={"max_steps": 10})
for envs in ours, theirs:
    envs.seed(5)
    envs.set_options([{"level": "hard"}, {"nuke": True}])
assert (ours.reset() == theirs.reset()).all()
truncations, rng = set(), np.random.default_rng(1)
for step in range(400):
    masks = ours.env_method("action_masks")
    np.testing.assert_equal(masks, theirs.env_method("action_masks"))
    actions = np.array([rng.choice(mask.nonzero()[0]) for mask in masks])
    mine, other = ours.step(actions), theirs.step(actions)
    for info in other[3]:
        if info.pop("episode", None):
            truncations.add(info["TimeLimit.truncated"])
    np.testing.assert_equal(mine, other)
    np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
assert truncations == {False, True} and (ours.render() == theirs.render()).all()
assert ours.has_attr("action_masks") and not ours.has_attr("lives")
ours.close(), theirs.close()
`,
  );
});
