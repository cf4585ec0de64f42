// A class list gives its pupils and nobody else, or is refused with the flag that settles it.

import assert from "node:assert/strict";
import {
  type ListFlags,
  readClassList,
  withoutRepeats,
} from "../../cli/commands/players/class-list.ts";
import { fullName } from "../../replays/session/names.ts";

function read(text: string, flags: ListFlags = {}) {
  return withoutRepeats(readClassList("f", text.split("\n"), flags).entries).players.map(fullName);
}

const city = "7B";
const BOTH = ["Anna Berg, 7B", "Bo Ek, 7B"];

Deno.test("a class list reads the same however a spreadsheet saved it", () => {
  for (
    const text of [
      "Name,City\nAnn Lee,Leeds\nJosé,São Paulo",
      "Ann Lee,Leeds\n\n,\n José , São  Paulo \n",
      "sep=;\nClass 7B;;\n;;\nNo.;TEAM;Name\n1;Leeds;Ann Lee\n2;São Paulo;José",
      "sep=|\nName|City\nAnn Lee|Leeds\nJosé|São Paulo",
      "First name\tSurname\tClass\nAnn\tLee\tLeeds\nJosé\t\tSão Paulo",
      '"Ann Lee, Leeds"\n"José, São Paulo"',
      ' "Ann Lee" , "Leeds" \n\u202aJosé\u202c,\u200eSão Paulo',
      ",Ann Lee,Leeds,\n,José,São Paulo,",
      "Students\nName,City\nAnn Lee,Leeds\nName,City\nJosé,São Paulo",
      "Name,Team,City,Notes\nAnn Lee,Red,Leeds,\nJosé,Blue,São Paulo,Vegan",
      "Student,Full name,Town\n1001,Ann Lee,Leeds\n1002,José,São Paulo",
      "Name,First name,City\nAnn Lee,Ann,Leeds\nJosé,José,São Paulo\nAnn Lee,Ann,Leeds",
      "First name,Last name,Email address,City/town\nAnn,Lee,a@x.org,Leeds\nJosé,,j@x.org,São Paulo",
      'Name,City,Notes\nAnn Lee,Leeds,"two\nlines"\nJosé,São Paulo,',
    ]
  ) assert.deepEqual(read(text), ["Ann Lee, Leeds", "José, São Paulo"], text);
});

Deno.test("ordinary lists need no flag but --city", () => {
  const long = "María de los Ángeles Fernández de Córdoba y Álvarez de Toled";
  const lists: [string, ListFlags, string[]][] = [
    ["Lee, Ann;7B\nBo;7B", {}, ["Lee, Ann, 7B", "Bo, 7B"]],
    ["Ann,Leeds\nBo,York\nCy,York", {}, ["Ann, Leeds", "Bo, York", "Cy, York"]],
    ["Ann,Leeds\nBo", { city }, ["Ann, Leeds", "Bo, 7B"]],
    ["Name,City,Quiz\nAnn,Leeds,9\nBo,,7", { city }, ["Ann, Leeds", "Bo, 7B"]],
    ["Pupil\nAnn\nBo", { city }, ["Ann, 7B", "Bo, 7B"]],
    ["Anna Berg\nBo Ek", { city }, BOTH],
    ["Anna Berg\nAnna Berg 2", { city }, ["Anna Berg, 7B", "Anna Berg 2, 7B"]],
    ["Pupil 1,7\nPupil 2,7", {}, ["Pupil 1, 7", "Pupil 2, 7"]],
    ["No.,Name\n1,Ann\n2,Bo\n3,Cy", { city }, ["Ann, 7B", "Bo, 7B", "Cy, 7B"]],
    ["Name,Quiz\nAnn,9\nBo,7\nCy,8", { city }, ["Ann, 7B", "Bo, 7B", "Cy, 7B"]],
    ["Name,City\nAnn,Leeds\nR2D2,York", {}, ["Ann, Leeds", "R2D2, York"]],
    ["First,Last\nAnna,Berg\nBo,Ek", { city }, BOTH],
    ['Name\n"Berg, Anna"', { city }, ["Berg, Anna, 7B"]],
    ['"Bo" Smith,Leeds', {}, ['"Bo" Smith, Leeds']],
    [`${long},Leeds`, {}, [`${long}, Leeds`]],
    ["First name,Last name,Email address,Groups\nAnna,Berg,a@x.org,7B\nBo,Ek,b@x.org,7B", {}, BOTH],
    ["First name,Last name,City/town\nAnna,Berg,Leeds\nBo,Ek,York", { city }, BOTH],
    ["Name,Email,Quiz\nAnna Berg,a@x.org,9\nBo Ek,b@x.org,7\n,,16", { city }, BOTH],
  ];
  for (const [text, flags, players] of lists) assert.deepEqual(read(text, flags), players, text);
});

Deno.test("a list that could be misread is refused, and the flag that it names settles it", () => {
  const lists: [string, ListFlags, RegExp, ListFlags, string[]?][] = [
    [
      'Student,ID,Section,Quiz\n    Points Possible,,,10\n"Berg, Anna",101,7B,9',
      { city },
      /f:2: "Points Possible" .*--skip 2 /,
      { skip: [2] },
      ["Berg, Anna, 7B"],
    ],
    [
      'Student,ID,Section,Quiz\n,,,Manual Posting\n  Mögliche Punkte,,,10\n"Berg, Anna",101,7B,9',
      { city },
      /f:3: .*nothing in column "ID".*--skip 3 /,
      { skip: [3] },
      ["Berg, Anna, 7B"],
    ],
    [
      "Last Name,First Name,Email Address,Quiz\nDate,,,1 May\nPoints,,,10\n" +
      "Berg,Anna,a@x.org,9\nEk,Bo,b@x.org,\nClass average,,,9",
      { city },
      /f:2: .*--skip 2,3,6 /,
      { skip: [2, 3, 6] },
    ],
    [
      "Name,Class,Email\nAnna Berg,7B,a@x.org\nBo Ek,7B,b@x.org\nAnna Berg,7B,ab@x.org",
      {},
      /f:4: Anna Berg, 7B is at f:2 too.*"Email".*--skip 4/,
      { skip: [4] },
    ],
    [
      "Name;Vorname;Klasse\nMüller;Jörg;7B\nMüller;Lena;7B",
      { city },
      /f:1: .*--name-column "Vorname" --name-column "Name"/,
      { nameColumn: ["Vorname", "Name"] },
      ["Jörg Müller, 7B", "Lena Müller, 7B"],
    ],
    [
      "Name;Prénom\nBerg;Anna\nEk;Bo",
      { city },
      /f:1: .*--name-column "Prénom"/,
      { nameColumn: ["prénom", "1"] },
    ],
    [
      "Nom;Prénom;Classe\nBerg;Anna;7B\nEk;Bo;7B",
      {},
      /f:1: .*not understood: 1 "Nom".*--name-column/,
      { nameColumn: ["Prénom", "Nom"], cityColumn: "Classe" },
    ],
    [
      "Liste des élèves;;\n;;\nNom;Prénom;Classe\nBerg;Anna;7B\nEk;Bo;7B",
      {},
      /f:1: this may be a title/,
      { nameColumn: ["Prénom", "Nom"], cityColumn: "Classe" },
    ],
    [
      "Prénom,Nom\nAnna,Berg\nBo,Ek",
      { city },
      /f:1: .*--name-column 1 --name-column 2 .*--skip 1/,
      { nameColumn: ["1", "2"], skip: [1] },
    ],
    ["Élève;Classe\nAnna Berg;7B\nBo Ek;7B", {}, /f:1: .*--name-column/, {
      nameColumn: ["Élève"],
      cityColumn: "2",
    }],
    ["Meine Klasse\nAnna Berg,7B\nBo Ek,7B", { city }, /f:1: .*--skip 1/, { skip: [1] }],
    [
      "Liste\nÉlève;Âge\nAnna Berg;12\nBo Ek;13",
      { city, nameColumn: ["1"], skip: [1] },
      /f:2: .*--skip 1,2/,
      { skip: [1, 2] },
    ],
    ["Schüler\nAnna Berg\nBo Ek", { city }, /f:1: .*--skip 1/, { skip: [1] }],
    ["Klasse 7B\nAnna Berg\nBo Ek", { city }, /f:1: .*--skip 1/, { skip: [1] }],
    ["Anna Berg\nBo Ek\n2 Schüler", { city }, /f:3: .*--skip 3/, { skip: [3] }],
    ["Name,Class\nAnna Berg,7B\nBo Ek,7B\nAnzahl,2", {}, /f:4: .*a number/, { skip: [4] }],
    ["Name;Test\nAnna Berg;9,5\nBo Ek;7\nSumme;16,5", { city }, /f:4: .*total/, { skip: [4] }],
    ["Name;Test\nAnna Berg;9\nBo Ek;8\nMoyenne;8,5", { city }, /f:4: .*average/, { skip: [4] }],
    ["Ann\nBo\nCy\n\nEnde", { city }, /f:5: .*stands apart/, { skip: [5] }, [
      "Ann, 7B",
      "Bo, 7B",
      "Cy, 7B",
    ]],
    ["Name,Role\nMs Roy,Teacher\nAnna Berg,Student\nBo Ek,Student", { city }, /f:2: .*"Teacher"/, {
      skip: [2],
    }],
    ["Name,Email\nAnna Berg,a@x.org\nBo Ek,", { city }, /f:3: .*--keep 3/, { keep: [3] }],
    ['"Berg, Anna"', { city }, /f:1: .*--name-column 1/, { nameColumn: ["1"] }, ["Berg, Anna, 7B"]],
    ["Berg, Anna\nEk, Bo", { city }, /f:1: .*--name-column/, { nameColumn: ["2", "1"] }],
    ["Name\nBerg, Anna\nEk, Bo", { city }, /f:2: .*more cells/, { nameColumn: ["2", "1"] }],
    [
      "Anna,Berg,7B\nBo,Ek,7B",
      {},
      /f:1: .*--no-headings/,
      { headings: false, nameColumn: ["1", "2"], cityColumn: "3" },
    ],
    ["Cher,7B\nAnna Berg,7B\nBo Ek,7B", {}, /f:1: .*--no-headings/, { headings: false }, [
      "Cher, 7B",
      ...BOTH,
    ]],
    [
      "First name,Last name,City/town,Groups\nAnna,Berg,Leeds,7B\nBo,Ek,York,7B",
      {},
      /f:1: .*--city-column "City\/town" or --city-column "Groups"/,
      { cityColumn: "groups" },
    ],
    ["Name;Classe;Prénom\nBerg;7B;Anna\nEk;7B;Bo", { city }, /f:1: .*--name-column "Prénom"/, {
      nameColumn: ["Prénom", "Name"],
    }],
    ["1,Anna Berg\n2,Bo Ek", {}, /f:1: column 1 holds numbers/, { nameColumn: ["2"], city }],
    ["Anna Berg,a@x.org\nBo Ek,b@x.org", {}, /f:1: .*--name-column 1 and --city/, {
      nameColumn: ["1"],
      city,
    }],
    ["Anna Berg,2.3.2014\nBo Ek,2014-05-06", { city }, /f:1: .*--name-column 1 /, {
      nameColumn: ["1"],
    }],
    ["Anna Berg,9\nBo Ek,7", { city }, /f:1: .*only --name-column 1 /, { nameColumn: ["1"] }],
    ["Name,Class\nAnna Berg,7B\n#REF!,7B\nBo Ek,7B", {}, /f:3: .*--skip 3/, { skip: [3] }],
    ["Name,Section\nAnna Berg,7B\nBo Ek,7B", {}, /f:2: .*--city-column .*"Section"/, {
      cityColumn: "Section",
    }],
    ["Name,Class\nAnna Berg,7B\n,7B\nBo Ek,7B", {}, /f:3: the name is missing; --skip 3/, {
      skip: [3],
    }],
  ];
  for (const [text, flags, refusal, more, players = BOTH] of lists) {
    assert.throws(() => read(text, flags), refusal, text);
    assert.deepEqual(read(text, { ...flags, ...more }), players, text);
  }
});

Deno.test("a broken list, or a flag that does not fit it, is refused with the line", () => {
  assert.throws(() => read("Name,City\n\nAnn,"), /f:3: "Ann" has no city/);
  assert.throws(() => read("Name,City\nLee,Ann,Leeds"), /f:2: .*more cells/);
  assert.throws(() => read('Ann,Leeds\n"Bo,York\nCy,Hull'), /f:2: a quotation mark/);
  assert.throws(() => read(`${"x".repeat(61)},Leeds`), /f:1: .*1 to 60 characters/);
  assert.throws(() => read("Name,City\n"), /lists no players/);
  assert.throws(() => read(""), /lists no players/);
  assert.throws(() => read("Nom\nAnn", { nameColumn: ["Nome"] }), /f:1: no column .*1 "Nom"/);
  assert.throws(() => read("Ann,7B", { nameColumn: ["3"] }), /f:1: column 3 is empty/);
});
