import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const BASH_COMPLETION = (Deno.env.get("XDG_DATA_DIRS") ?? "/usr/local/share:/usr/share").split(":")
  .map((folder) => `${folder}/bash-completion/bash_completion`).find(existsSync);

/** Each shell's start-up file, with the line that docs/reference/install.md gives. */
const SHELLS = {
  bash: [".bashrc", `source ${BASH_COMPLETION}; source <(reprise complete bash); PS1='ready> '`],
  zsh: [
    ".zshrc",
    "autoload -U compinit; compinit -u; source <(reprise complete zsh); PS1='ready> '",
  ],
  fish: [
    ".config/fish/config.fish",
    `reprise complete fish | source; function fish_prompt; echo 'ready> '; end
    set fish_autosuggestion_enabled 0`,
  ],
};

const COMPLETIONS = {
  "fla": "flappy",
  "fury --lev": "fury --level",
  "fury --level me": "fury --level medium",
  "scores ore": "scores oregon",
  "flappy --script mov": "flappy --script moves.txt",
  "import mov": "import moves.txt",
};

for (const [shell, [file, startUp]] of Object.entries(SHELLS)) {
  terminalTest(`Tab in ${shell} completes commands, flags, values and files`, async (box) => {
    assert.ok(shell !== "bash" || BASH_COMPLETION, "the bash-completion package is missing");
    box.write(file, startUp);
    box.write("moves.txt", "");
    // Without this folder, fish starts to index every manual page in the background.
    box.write(".local/share/fish/generated_completions/.keep", "");
    box.write(".cache/fish/generated_completions/.keep", "");
    Deno.mkdirSync(box.path("bin"));
    Deno.symlinkSync(`${ROOT}/cli/reprise.js`, box.path("bin/reprise"));
    box.env.PATH = `${box.path("bin")}:${box.env.PATH}`;

    await using terminal = new Terminal(box, ["-i"], { program: [shell] });
    for (const [typed, completed] of Object.entries(COMPLETIONS)) {
      await terminal.see(/ready>$/);
      await terminal.type(`reprise ${typed}\t`);
      await terminal.see(`ready> reprise ${completed}`);
      await terminal.type("\x15");
    }
    await terminal.type(`exit 0${KEYS.enter}`);
    assert.equal(await terminal.exit(), 0);
  });
}
