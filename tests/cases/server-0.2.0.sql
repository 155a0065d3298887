-- A database as handrail-server 0.2.0 left it, at migration 4. It loads into SQLite and PostgreSQL alike.
-- Each account has the password of the tests. The next lines hold the key of member@example.com, and the agent key.
-- hrp_VP37A21L-V78PNaqW0gwPTpnUZnpfKqVBR3HxKGe3sw
-- hra_5XsPGox5YS8DOmaLurlTuZsuEb49xkiPqQ00PsMaAVk
CREATE TABLE migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL);
INSERT INTO migrations VALUES (1, 1798543945025331);
INSERT INTO migrations VALUES (2, 1798543945038128);
INSERT INTO migrations VALUES (3, 1798543945038701);
INSERT INTO migrations VALUES (4, 1798543945038994);
CREATE TABLE workspaces ( id TEXT PRIMARY KEY, name TEXT NOT NULL, keep_days BIGINT NOT NULL, revision BIGINT NOT NULL );
INSERT INTO workspaces VALUES ('jxcsxjsmj273', 'Example', 0, 2);
CREATE TABLE accounts ( id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, password TEXT NOT NULL );
INSERT INTO accounts VALUES ('qfjkjhyhsdbv', 'admin@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$syk4V5jzuuvrsOheYCxoQA$l92C8daDuRi0JH8LTKsalAFhXpS93Bmqf2QHqEHPbPk');
INSERT INTO accounts VALUES ('qwa01gd4yekk', 'owner@example.com', 'owner', '$argon2id$v=19$m=19456,t=2,p=1$cgmaxM75FpD00vCv+fTkTQ$yS4/oF4aqJUMUr1T5cO9TCS0gFDg9BGj2AhIM+v6GfQ');
INSERT INTO accounts VALUES ('4fgnpkkz5qgd', 'member@example.com', 'member', '$argon2id$v=19$m=19456,t=2,p=1$PCfKjsTbd7wurTW5O7zAlw$qrPrYzL7KRNFkASfHyGMUzCKIhTkIAJbbXkpTAeKzE0');
CREATE TABLE members ( id TEXT PRIMARY KEY, workspace TEXT NOT NULL REFERENCES workspaces, account TEXT NOT NULL REFERENCES accounts, role TEXT NOT NULL, titles TEXT NOT NULL, entered BIGINT NOT NULL, UNIQUE (workspace, account) );
INSERT INTO members VALUES ('jcvb61ws277b', 'jxcsxjsmj273', 'qfjkjhyhsdbv', 'admin', '[]', 1798543945647695);
INSERT INTO members VALUES ('7vdqzyhq6h4k', 'jxcsxjsmj273', 'qwa01gd4yekk', 'member', '["Release manager"]', 1798543945860711);
INSERT INTO members VALUES ('mya48ex3f7s3', 'jxcsxjsmj273', '4fgnpkkz5qgd', 'member', '[]', 1798543946006508);
CREATE INDEX members_by_account ON members (account);
CREATE TABLE sessions ( hash TEXT PRIMARY KEY, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, expires BIGINT NOT NULL );
INSERT INTO sessions VALUES ('544ec5cfe10c5244a5f8e8ec7f251b1075e6b2b14f82cdf9ec27a9feb7751aaf', 'jcvb61ws277b', 1801135945647901);
INSERT INTO sessions VALUES ('2f79d68aa9b419a5b81c5919bfa56f76cc4d44f415036bbfa883dd1c3a02a226', '7vdqzyhq6h4k', 1801135945860826);
INSERT INTO sessions VALUES ('09435cf0870630cc45d053db620491afc2053ce848a005eb2468accc9d1c70d4', 'mya48ex3f7s3', 1801135946006651);
CREATE TABLE api_keys ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL REFERENCES workspaces, member TEXT REFERENCES members ON DELETE CASCADE, maker TEXT NOT NULL, maker_name TEXT NOT NULL, name TEXT NOT NULL, prefix TEXT NOT NULL, created BIGINT NOT NULL, last_used BIGINT );
INSERT INTO api_keys VALUES ('zkamkkj44snf', '9b1f883c10c834b5976ff7758fe58c9dabff22cd242f861597471a89fbe9386b', 'jxcsxjsmj273', 'jcvb61ws277b', 'jcvb61ws277b', 'admin', 'laptop', 'hrp_IHcw1n', 1798543945695247, 1798543945718073);
INSERT INTO api_keys VALUES ('4ye3d92ny62s', '8e5f986d4566dccbed55f2d298a74bcd2cf5c46329085ed420869e0a85fbcee4', 'jxcsxjsmj273', '7vdqzyhq6h4k', '7vdqzyhq6h4k', 'owner', 'laptop', 'hrp_sLKQ_t', 1798543945871734, 1798543947024974);
INSERT INTO api_keys VALUES ('dwz5vm96amyp', '0c7113c022ed082123043fddc684b39611209ca0af9ebbcbe104d7c8ef342742', 'jxcsxjsmj273', 'mya48ex3f7s3', 'mya48ex3f7s3', 'member', 'laptop', 'hrp_VP37A2', 1798543946014185, 1798543946084924);
INSERT INTO api_keys VALUES ('qbbv6tc06xwv', '3d74ec57c4badb6ddcfc483890f02e0697e50311d5e74a7ca5b0315b10f0d3c8', 'jxcsxjsmj273', NULL, 'jcvb61ws277b', 'admin', 'CI', 'hra_5XsPGo', 1798543946038038, 1798543949653422);
CREATE TABLE links ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, purpose TEXT NOT NULL, expires BIGINT NOT NULL, email TEXT, workspace TEXT REFERENCES workspaces, inviter TEXT REFERENCES members ON DELETE CASCADE, role TEXT, titles TEXT );
INSERT INTO links VALUES ('pmnfmav3j07d', 'fb04fa1cf38fecdaaa1f9b42135588229b6288fe691a4c7cab8567c5ef2dce6f', 'invitation', 1799148746018625, 'guest@example.com', 'jxcsxjsmj273', 'jcvb61ws277b', 'member', '[]');
CREATE TABLE device_codes ( hash TEXT PRIMARY KEY, user_code TEXT NOT NULL UNIQUE, machine TEXT NOT NULL, state TEXT NOT NULL, member TEXT REFERENCES members ON DELETE CASCADE, asked BIGINT NOT NULL, expires BIGINT NOT NULL, polled BIGINT NOT NULL, spacing BIGINT NOT NULL );
INSERT INTO device_codes VALUES ('b9ead3d22aebfbde565c589b66f3213a91463428985bc5c99fb254a2185af5bc', 'JHLT-NCTK', 'desk', 'pending', NULL, 1798543946049412, 1798544546049412, 0, 2000000);
CREATE TABLE attempts ( name TEXT PRIMARY KEY, made BIGINT NOT NULL, expires BIGINT NOT NULL );
INSERT INTO attempts VALUES ('aa76e79c35585aea0210d7b97b2067f2fc65b5c9905ecd05ee13804b146beaf8', 0, 1798544545262495);
INSERT INTO attempts VALUES ('7275d6a2b8f847b2d606b150869726375e19fda173025453c0b81a1ada0c903b', 1, 1798544546043376);
INSERT INTO attempts VALUES ('b2bdcb8434f4f9413812eab4546005b2fa226f2cd1f149dbe31142e56f549a13', 2, 1798544546836093);
CREATE TABLE map_versions ( workspace TEXT NOT NULL REFERENCES workspaces, map TEXT NOT NULL, version BIGINT NOT NULL, state TEXT NOT NULL, base BIGINT, note TEXT, author TEXT NOT NULL, author_name TEXT NOT NULL, written BIGINT NOT NULL, reviewer TEXT, retired_by TEXT, outline TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (workspace, map, version) );
INSERT INTO map_versions VALUES ('jxcsxjsmj273', 'release', 1, 'replaced', NULL, NULL, 'jcvb61ws277b', 'admin', 1798543946060819, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing gets yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
name = "Releases"

[[rule]]
id = "ship"
text = "A release needs its manager."
response = "ask"
owner = "Release manager"
programs = ["ship"]

[[rule]]
id = "notes"
text = "Release notes are checked first."
response = "ask"
owner = "Release manager"
paths = ["**/release-*"]

[[rule]]
id = "publish"
text = "Publishing needs its manager."
response = "ask"
owner = "Release manager"
tools = ["publish"]

[[rule]]
id = "preview"
text = "A preview is worth a look."
response = "ask"
owner = "Release manager"
programs = ["preview"]
grantable = true

[[rule]]
id = "yank"
text = "Nothing gets yanked."
response = "stop"
programs = ["yank"]
');
INSERT INTO map_versions VALUES ('jxcsxjsmj273', 'release', 2, 'live', 1, NULL, 'jcvb61ws277b', 'admin', 1798543946077361, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
name = "Releases"

[[rule]]
id = "ship"
text = "A release needs its manager."
response = "ask"
owner = "Release manager"
programs = ["ship"]

[[rule]]
id = "notes"
text = "Release notes are checked first."
response = "ask"
owner = "Release manager"
paths = ["**/release-*"]

[[rule]]
id = "publish"
text = "Publishing needs its manager."
response = "ask"
owner = "Release manager"
tools = ["publish"]

[[rule]]
id = "preview"
text = "A preview is worth a look."
response = "ask"
owner = "Release manager"
programs = ["preview"]
grantable = true

[[rule]]
id = "yank"
text = "Nothing is yanked."
response = "stop"
programs = ["yank"]
');
INSERT INTO map_versions VALUES ('jxcsxjsmj273', 'release', 3, 'draft', 2, NULL, 'mya48ex3f7s3', 'member', 1798543946093565, NULL, NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth two looks.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
name = "Releases"

[[rule]]
id = "ship"
text = "A release needs its manager."
response = "ask"
owner = "Release manager"
programs = ["ship"]

[[rule]]
id = "notes"
text = "Release notes are checked first."
response = "ask"
owner = "Release manager"
paths = ["**/release-*"]

[[rule]]
id = "publish"
text = "Publishing needs its manager."
response = "ask"
owner = "Release manager"
tools = ["publish"]

[[rule]]
id = "preview"
text = "A preview is worth two looks."
response = "ask"
owner = "Release manager"
programs = ["preview"]
grantable = true

[[rule]]
id = "yank"
text = "Nothing is yanked."
response = "stop"
programs = ["yank"]
');
CREATE UNIQUE INDEX one_live_version ON map_versions (workspace, map) WHERE state = 'live';
CREATE TABLE tools ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, app TEXT NOT NULL, name TEXT NOT NULL, changed BIGINT NOT NULL, guess TEXT NOT NULL, kind TEXT, definition TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO tools VALUES ('jxcsxjsmj273', '47e3423f21129c5acac97eae', 'shop', 'save', 1798543946446112, 'write', NULL, '{"description":"Saves.","inputSchema":{"type":"object"},"name":"save"}');
CREATE TABLE asks ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL, opened BIGINT NOT NULL, expires BIGINT NOT NULL, settled BIGINT, consents TEXT NOT NULL, answers TEXT NOT NULL, question TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO asks VALUES ('jxcsxjsmj273', 'p7276rswpfm4', 'mya48ex3f7s3', 'member', 'c1bb1c4b20a79c3bc1d5244525f973d71caaabacc17ad9388805f86c2e047d38', 'approved', 1798543946839074, 1798544146839074, 1798543947041435, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO asks VALUES ('jxcsxjsmj273', 'b7jq8snh1enb', 'mya48ex3f7s3', 'member', '22bee94a821c91a716dd14a566dc75ee73833dfd9913dd97faa882f264e64217', 'approved_late', 1798543947154843, 1798543949142042, 1798543952241632, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
CREATE INDEX asks_by_time ON asks (workspace, opened);
CREATE TABLE checks ( workspace TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, machine TEXT, agent TEXT NOT NULL, verdict TEXT NOT NULL, rules TEXT NOT NULL, owners TEXT NOT NULL, words TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO checks VALUES ('jxcsxjsmj273', 'hs30f1p1zeas', 1798543946508598, 'mya48ex3f7s3', 'member', 'laptop', 'claude-code', 'stop', '
release/yank
', '
', '
yank draft-2
hs30f1p1zeas
/srv/project
member
laptop
nothing is yanked.
', '{"event":"check","id":"hs30f1p1zeas","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('jxcsxjsmj273', 'p7276rswpfm4', 1798543946790127, 'mya48ex3f7s3', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 1
p7276rswpfm4
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"p7276rswpfm4","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('jxcsxjsmj273', 'b7jq8snh1enb', 1798543947110880, 'mya48ex3f7s3', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 2
b7jq8snh1enb
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"b7jq8snh1enb","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('jxcsxjsmj273', 'tk21qww718q5', 1798543949266803, 'mya48ex3f7s3', 'member', 'laptop', 'claude-code', 'allow', '
', '
', '
npm install
tk21qww718q5
/srv/project
member
laptop
', '{"event":"check","id":"tk21qww718q5","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"npm install","cwd":"/srv/project"},"verdict":"allow","read_only":false,"findings":[],"effects":["package.install"]}');
INSERT INTO checks VALUES ('jxcsxjsmj273', 'hrxc0j18vvyq', 1798543949675789, 'qbbv6tc06xwv', 'CI', NULL, 'api', 'stop', '
release/yank
', '
', '
yank 1.0
hrxc0j18vvyq

ci

nothing is yanked.
', '{"event":"check","id":"hrxc0j18vvyq","agent":"api","project":"","action":{"kind":"shell","command":"yank 1.0"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('jxcsxjsmj273', 'mjx68hypdfk6', 1798543949750263, 'mya48ex3f7s3', 'member', 'laptop', 'claude-code', 'ask', '
builtin/git-clean
builtin/rewrite-watched
', '
', '
git clean -fdx
mjx68hypdfk6
/srv/project
member
laptop
git clean deletes untracked files, and git cannot bring them back.
this may rewrite files in a folder that is under staged review.
', '{"event":"check","id":"mjx68hypdfk6","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"git clean -fdx","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"builtin","map_name":"Built-in rules","rule":"git-clean","response":"ask","text":"git clean deletes untracked files, and git cannot bring them back.","fix":"List them with git clean -n, then delete the ones you mean by name.","source":"builtin"},{"map":"builtin","map_name":"Built-in rules","rule":"rewrite-watched","response":"ask","text":"This may rewrite files in a folder that is under staged review.","fix":"Use the command''s check mode, and make the changes with the review server''s tools.","source":"builtin"}],"effects":["git.clean","review.rewrite"]}');
CREATE INDEX checks_by_time ON checks (workspace, made, id);
CREATE TABLE check_notes ( workspace TEXT NOT NULL, check_id TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, seq BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, record TEXT NOT NULL, offered BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (workspace, check_id, id) );
INSERT INTO check_notes VALUES ('jxcsxjsmj273', 'hs30f1p1zeas', 'e9db7bf2f1836ab346f6ed2d2c4e342359e961c4f13ef4f20108db732f19f206', 1798543946658748, 52, 'mya48ex3f7s3', 'member', '{"event":"override","id":"hs30f1p1zeas","rule":"release/yank","reason":"It was a draft","verdict":"wrong_stop","source":"team"}', 1);
INSERT INTO check_notes VALUES ('jxcsxjsmj273', 'p7276rswpfm4', '2015f697a1fef60feba282ea4454ea55532bd3378958c671849df85a179cdead', 1798543947079513, 54, 'mya48ex3f7s3', 'member', '{"event":"outcome","id":"p7276rswpfm4","outcome":"approved","by":"owner","via":"web"}', 0);
INSERT INTO check_notes VALUES ('jxcsxjsmj273', 'b7jq8snh1enb', '6fc74e00186995174f1c5bf2b504da80bed2e2c80501c7faabda7dd093a7815f', 1798543949125708, 56, 'mya48ex3f7s3', 'member', '{"event":"outcome","id":"b7jq8snh1enb","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('jxcsxjsmj273', 'mjx68hypdfk6', 'aac589e180250df9e2731208fef24fc04b7b11c1f085f6db9a3610b23466c056', 1798543949758835, 59, 'mya48ex3f7s3', 'member', '{"event":"outcome","id":"mjx68hypdfk6","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('jxcsxjsmj273', 'mjx68hypdfk6', 'e4b1339fa6546925517b74918426c76ffb8c0a65ac928eef476b37aed5573c3d', 1798543949829590, 60, 'mya48ex3f7s3', 'member', '{"event":"outcome","id":"mjx68hypdfk6","outcome":"approved_late","by":"tester","via":"terminal"}', 0);
CREATE INDEX check_notes_by_time ON check_notes (workspace, made);
CREATE TABLE agents ( workspace TEXT NOT NULL REFERENCES workspaces, actor TEXT NOT NULL, machine TEXT NOT NULL, agent TEXT NOT NULL, sender TEXT NOT NULL, version TEXT NOT NULL, actions BIGINT NOT NULL, last_seen BIGINT NOT NULL, PRIMARY KEY (workspace, actor, machine, agent) );
INSERT INTO agents VALUES ('jxcsxjsmj273', 'mya48ex3f7s3', 'laptop', '', 'member', '0.1.0', 0, 1798543946562842);
CREATE TABLE offers ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, state TEXT NOT NULL, map TEXT NOT NULL, rule TEXT NOT NULL, changed BIGINT NOT NULL, draft BIGINT, body TEXT, PRIMARY KEY (workspace, id) );
INSERT INTO offers VALUES ('jxcsxjsmj273', 'dec317159fbc', 'open', 'release', 'yank', 1798543946906916, NULL, '{"id":"dec317159fbc","source":"team","map":"release","project":null,"subject":{"kind":"report","rule":"yank","verdict":"wrong_stop","breaks":false},"why":"release/yank was reported as wrong.","cases":[{"by":"member","agent":"claude-code","check":"hs30f1p1zeas","time":"2026-12-29T11:32:26.508598Z","project":"/srv/project","home":null,"action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"words":"It was a draft"}],"count":1,"opened":"2026-12-29T11:32:26.905941698Z","state":"open","decided":null}');
INSERT INTO offers VALUES ('jxcsxjsmj273', '79ad14941232', 'open', 'team-learned', 'use-pnpm-not-npm', 1798543949608419, NULL, '{"id":"79ad14941232","source":"team","map":"team-learned","project":null,"subject":{"kind":"new_rule","map_name":"Learned from the team''s corrections","rule":{"id":"use-pnpm-not-npm","text":"Use pnpm, not npm.","response":"nudge","quote":{"words":"Use pnpm, not npm"},"on":["shell"],"programs":["npm"],"judge":true,"instant":{"violates":"commands.exists(c, c.program == \"npm\")"},"breaks":[{"kind":"shell","command":"npm install"}]}},"why":"2 members have made this correction.","cases":[{"by":"owner","agent":"codex","check":null,"time":"2026-12-29T11:32:29Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"Use pnpm, not npm"},{"by":"member","agent":"claude-code","check":null,"time":"2026-12-29T11:32:29.299559Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"no, use pnpm"}],"count":2,"opened":"2026-12-29T11:32:29.578984887Z","state":"open","decided":null}');
CREATE INDEX offers_by_state ON offers (workspace, state, changed);
CREATE INDEX overrides_not_offered ON check_notes (workspace, made) WHERE offered = 0 AND substr(record, 1, 19) = '{"event":"override"';
CREATE TABLE corrections ( workspace TEXT NOT NULL REFERENCES workspaces, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, id TEXT NOT NULL, made BIGINT NOT NULL, sender TEXT NOT NULL, topic TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, member, id) );
INSERT INTO corrections VALUES ('jxcsxjsmj273', 'mya48ex3f7s3', '5d688c8185cb', 1798543949299559, 'member', '53t7m2e9m08h', '{"id":"5d688c8185cb","time":"2026-12-29T11:32:29.299559Z","agent":"claude-code","words":"no, use pnpm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
INSERT INTO corrections VALUES ('jxcsxjsmj273', '7vdqzyhq6h4k', 'b', 1798543949000000, 'owner', '53t7m2e9m08h', '{"id":"b","time":"2026-12-29T11:32:29Z","agent":"codex","words":"Use pnpm, not npm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
CREATE INDEX corrections_by_time ON corrections (workspace, made);
CREATE INDEX corrections_by_topic ON corrections (workspace, topic);
CREATE TABLE days_in_use (day BIGINT PRIMARY KEY);
INSERT INTO days_in_use VALUES (20816);
