-- A database as handrail-server 0.2.0 left it, at migration 4. It loads into SQLite and PostgreSQL alike.
-- Each account has the password of the tests. The next lines hold the key of member@example.com, and the agent key.
-- hrp_WaDZFitobuWiT0dHMFeqBB5zq_5CfiBVWNcCcCkWT74
-- hra_-Zbp0Yk8JDBVLYy2TNi4add7wFdDTGIB-w7C5Jsp7qw
CREATE TABLE migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL);
INSERT INTO migrations VALUES (1, 1798540930759470);
INSERT INTO migrations VALUES (2, 1798540930760321);
INSERT INTO migrations VALUES (3, 1798540930760712);
CREATE TABLE workspaces ( id TEXT PRIMARY KEY, name TEXT NOT NULL, keep_days BIGINT NOT NULL, revision BIGINT NOT NULL );
INSERT INTO workspaces VALUES ('wkvhgqf3n45a', 'Example', 0, 2);
CREATE TABLE accounts ( id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, password TEXT NOT NULL );
INSERT INTO accounts VALUES ('ets8axcsd3h6', 'admin@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$d8h3O+Hx9Zjh+RtHZKC9rw$xfEPgQxJ9UiL/Pm3jStxbdSxhGu97eHxn4MDSN/mWGw');
INSERT INTO accounts VALUES ('ckr4rqtx9j7v', 'owner@example.com', 'owner', '$argon2id$v=19$m=19456,t=2,p=1$A04xfeTJnlgUgin+rjeAXg$2BOpwUhhm4Mw8pk9VcKujSPoui4KU11uLzD7MzwkMF0');
INSERT INTO accounts VALUES ('fkz5ym9dq6qn', 'member@example.com', 'member', '$argon2id$v=19$m=19456,t=2,p=1$wc7EDiYmbIzSRmiLEmlqpg$AVp5nu2v4RRw6xetqNT2w68JKHBYRSZYg2zltCwX9nQ');
CREATE TABLE members ( id TEXT PRIMARY KEY, workspace TEXT NOT NULL REFERENCES workspaces, account TEXT NOT NULL REFERENCES accounts, role TEXT NOT NULL, titles TEXT NOT NULL, entered BIGINT NOT NULL, UNIQUE (workspace, account) );
INSERT INTO members VALUES ('hdg9tjhbxg7b', 'wkvhgqf3n45a', 'ets8axcsd3h6', 'admin', '[]', 1798540931007473);
INSERT INTO members VALUES ('e0h0n7xcttyn', 'wkvhgqf3n45a', 'ckr4rqtx9j7v', 'member', '["Release manager"]', 1798540931105923);
INSERT INTO members VALUES ('wragk556tdbq', 'wkvhgqf3n45a', 'fkz5ym9dq6qn', 'member', '[]', 1798540931193976);
CREATE INDEX members_by_account ON members (account);
CREATE TABLE sessions ( hash TEXT PRIMARY KEY, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, expires BIGINT NOT NULL );
INSERT INTO sessions VALUES ('71a163f3a23fd71bf78c46b16328aec05941b0133691b2e9706fb1323e57df03', 'hdg9tjhbxg7b', 1801132931007636);
INSERT INTO sessions VALUES ('676ac71f7273cb74b26257b5badd95e68ee89c0ec20dc8254f971f1ed0a0b728', 'e0h0n7xcttyn', 1801132931106046);
INSERT INTO sessions VALUES ('f4596f87dfc8ccd61f6120427838ff1c6df99f58e5911acc522f08ce02c03da7', 'wragk556tdbq', 1801132931194127);
CREATE TABLE api_keys ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL REFERENCES workspaces, member TEXT REFERENCES members ON DELETE CASCADE, maker TEXT NOT NULL, maker_name TEXT NOT NULL, name TEXT NOT NULL, prefix TEXT NOT NULL, created BIGINT NOT NULL, last_used BIGINT );
INSERT INTO api_keys VALUES ('sn838vacergz', '812273578cea45774326c5869aaf80d1cf988397e57fcb16999957d5bdca0034', 'wkvhgqf3n45a', 'hdg9tjhbxg7b', 'hdg9tjhbxg7b', 'admin', 'laptop', 'hrp_SpQfyO', 1798540931015618, 1798540931021520);
INSERT INTO api_keys VALUES ('ejjsx4rv8k40', '4ef6c13cffc0954d719e84d2551b988d7cb257951604eacbe73071815c649b22', 'wkvhgqf3n45a', 'e0h0n7xcttyn', 'e0h0n7xcttyn', 'owner', 'laptop', 'hrp_lNrw3p', 1798540931113418, 1798540931874834);
INSERT INTO api_keys VALUES ('jcb3a2sjgzf7', '21c4980ae8a4ea32dd003b44c20a2d61e2bf4bdc8e86eb380304da5ee22b7722', 'wkvhgqf3n45a', 'wragk556tdbq', 'wragk556tdbq', 'member', 'laptop', 'hrp_WaDZFi', 1798540931201391, 1798540931246576);
INSERT INTO api_keys VALUES ('kn6w043ejc5k', '4d3d29d230eff18fe7578c8c76fa618ba1be4f9ad61deee9e9ea645fa5be73d0', 'wkvhgqf3n45a', NULL, 'hdg9tjhbxg7b', 'admin', 'CI', 'hra_-Zbp0Y', 1798540931213252, 1798540934278120);
CREATE TABLE links ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, purpose TEXT NOT NULL, expires BIGINT NOT NULL, email TEXT, workspace TEXT REFERENCES workspaces, inviter TEXT REFERENCES members ON DELETE CASCADE, role TEXT, titles TEXT );
INSERT INTO links VALUES ('ygg3mj76hn3y', '0d9eea9931606f47f1e7eef25ffd45332b28ea110f2530bc9b92e2535810826f', 'invitation', 1799145731206707, 'guest@example.com', 'wkvhgqf3n45a', 'hdg9tjhbxg7b', 'member', '[]');
CREATE TABLE device_codes ( hash TEXT PRIMARY KEY, user_code TEXT NOT NULL UNIQUE, machine TEXT NOT NULL, state TEXT NOT NULL, member TEXT REFERENCES members ON DELETE CASCADE, asked BIGINT NOT NULL, expires BIGINT NOT NULL, polled BIGINT NOT NULL, spacing BIGINT NOT NULL );
INSERT INTO device_codes VALUES ('58a873c89f7870ce8e8c6a88fcd18ec2598fc9dcba2d7413754457fb61275635', 'HBKL-NLRZ', 'desk', 'pending', NULL, 1798540931225373, 1798541531225373, 0, 2000000);
CREATE TABLE attempts ( name TEXT PRIMARY KEY, made BIGINT NOT NULL, expires BIGINT NOT NULL );
INSERT INTO attempts VALUES ('aa76e79c35585aea0210d7b97b2067f2fc65b5c9905ecd05ee13804b146beaf8', 0, 1798541530933596);
INSERT INTO attempts VALUES ('7275d6a2b8f847b2d606b150869726375e19fda173025453c0b81a1ada0c903b', 1, 1798541531222630);
INSERT INTO attempts VALUES ('3cdccb2a7612219c7d250d2ea924cdeef4de86bd8b4b8ebcf33379fe410aa51e', 2, 1798541531722877);
CREATE TABLE map_versions ( workspace TEXT NOT NULL REFERENCES workspaces, map TEXT NOT NULL, version BIGINT NOT NULL, state TEXT NOT NULL, base BIGINT, note TEXT, author TEXT NOT NULL, author_name TEXT NOT NULL, written BIGINT NOT NULL, reviewer TEXT, retired_by TEXT, outline TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (workspace, map, version) );
INSERT INTO map_versions VALUES ('wkvhgqf3n45a', 'release', 1, 'replaced', NULL, NULL, 'hdg9tjhbxg7b', 'admin', 1798540931232132, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing gets yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO map_versions VALUES ('wkvhgqf3n45a', 'release', 2, 'live', 1, NULL, 'hdg9tjhbxg7b', 'admin', 1798540931239661, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO map_versions VALUES ('wkvhgqf3n45a', 'release', 3, 'draft', 2, NULL, 'wragk556tdbq', 'member', 1798540931250524, NULL, NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth two looks.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO tools VALUES ('wkvhgqf3n45a', '2c5ce10fa307fc9bf0b73097', 'shop', 'save', 1798540931391965, 'write', NULL, '{"description":"Saves.","inputSchema":{"type":"object"},"name":"save"}');
CREATE TABLE asks ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL, opened BIGINT NOT NULL, expires BIGINT NOT NULL, settled BIGINT, consents TEXT NOT NULL, answers TEXT NOT NULL, question TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO asks VALUES ('wkvhgqf3n45a', '2dzt05emy39q', 'wragk556tdbq', 'member', 'c1bb1c4b20a79c3bc1d5244525f973d71caaabacc17ad9388805f86c2e047d38', 'approved', 1798540931729968, 1798541131729968, 1798540931881935, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO asks VALUES ('wkvhgqf3n45a', 'dtm3bkbrxc6n', 'wragk556tdbq', 'member', '22bee94a821c91a716dd14a566dc75ee73833dfd9913dd97faa882f264e64217', 'approved_late', 1798540931989421, 1798540933954017, 1798540936525725, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
CREATE INDEX asks_by_time ON asks (workspace, opened);
CREATE TABLE checks ( workspace TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, machine TEXT, agent TEXT NOT NULL, verdict TEXT NOT NULL, rules TEXT NOT NULL, owners TEXT NOT NULL, words TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO checks VALUES ('wkvhgqf3n45a', 'enrc19cgw089', 1798540931593202, 'wragk556tdbq', 'member', 'laptop', 'claude-code', 'stop', '
release/yank
', '
', '
yank draft-2
enrc19cgw089
/srv/project
member
laptop
nothing is yanked.
', '{"event":"check","id":"enrc19cgw089","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('wkvhgqf3n45a', '2dzt05emy39q', 1798540931689009, 'wragk556tdbq', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 1
2dzt05emy39q
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"2dzt05emy39q","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('wkvhgqf3n45a', 'dtm3bkbrxc6n', 1798540931939461, 'wragk556tdbq', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 2
dtm3bkbrxc6n
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"dtm3bkbrxc6n","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('wkvhgqf3n45a', 'zydjzcwx1sjw', 1798540934005616, 'wragk556tdbq', 'member', 'laptop', 'claude-code', 'allow', '
', '
', '
npm install
zydjzcwx1sjw
/srv/project
member
laptop
', '{"event":"check","id":"zydjzcwx1sjw","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"npm install","cwd":"/srv/project"},"verdict":"allow","read_only":false,"findings":[],"effects":["package.install"]}');
INSERT INTO checks VALUES ('wkvhgqf3n45a', 'jhd8qzge2tg2', 1798540934282614, 'kn6w043ejc5k', 'CI', NULL, 'api', 'stop', '
release/yank
', '
', '
yank 1.0
jhd8qzge2tg2

ci

nothing is yanked.
', '{"event":"check","id":"jhd8qzge2tg2","agent":"api","project":"","action":{"kind":"shell","command":"yank 1.0"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('wkvhgqf3n45a', 'va0p99ahsgve', 1798540934292281, 'wragk556tdbq', 'member', 'laptop', 'claude-code', 'ask', '
builtin/git-clean
builtin/rewrite-watched
', '
', '
git clean -fdx
va0p99ahsgve
/srv/project
member
laptop
git clean deletes untracked files, and git cannot bring them back.
this may rewrite files in a folder that is under staged review.
', '{"event":"check","id":"va0p99ahsgve","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"git clean -fdx","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"builtin","map_name":"Built-in rules","rule":"git-clean","response":"ask","text":"git clean deletes untracked files, and git cannot bring them back.","fix":"List them with git clean -n, then delete the ones you mean by name.","source":"builtin"},{"map":"builtin","map_name":"Built-in rules","rule":"rewrite-watched","response":"ask","text":"This may rewrite files in a folder that is under staged review.","fix":"Use the command''s check mode, and make the changes with the review server''s tools.","source":"builtin"}],"effects":["git.clean","review.rewrite"]}');
CREATE INDEX checks_by_time ON checks (workspace, made, id);
CREATE TABLE check_notes ( workspace TEXT NOT NULL, check_id TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, seq BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, record TEXT NOT NULL, offered BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (workspace, check_id, id) );
INSERT INTO check_notes VALUES ('wkvhgqf3n45a', 'enrc19cgw089', '01e64fb685f9cd43062591523fcc8a4a39cdd3bede963d8da90e0f7912b74bff', 1798540931659816, 51, 'wragk556tdbq', 'member', '{"event":"override","id":"enrc19cgw089","rule":"release/yank","reason":"It was a draft","verdict":"wrong_stop","source":"team"}', 1);
INSERT INTO check_notes VALUES ('wkvhgqf3n45a', '2dzt05emy39q', 'c2ea27047369112190f74b75a133a619296916b84978fe69b5c8619dc55e5170', 1798540931909508, 53, 'wragk556tdbq', 'member', '{"event":"outcome","id":"2dzt05emy39q","outcome":"approved","by":"owner","via":"web"}', 0);
INSERT INTO check_notes VALUES ('wkvhgqf3n45a', 'dtm3bkbrxc6n', '038333a37ad06d1b8af8ad90569c74870e7252bbd5ede71c9c861ec5f1b5f85b', 1798540933950109, 55, 'wragk556tdbq', 'member', '{"event":"outcome","id":"dtm3bkbrxc6n","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('wkvhgqf3n45a', 'va0p99ahsgve', 'bcbf95c3c541f0fabc9ab12eed11d64262a060fef62eb9564d69cf318fad8949', 1798540934302547, 58, 'wragk556tdbq', 'member', '{"event":"outcome","id":"va0p99ahsgve","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('wkvhgqf3n45a', 'va0p99ahsgve', '49247f80204e904b584b548233c13469ef1ff58874386443cdf0383c139bffc9', 1798540934362989, 59, 'wragk556tdbq', 'member', '{"event":"outcome","id":"va0p99ahsgve","outcome":"approved_late","by":"tester","via":"terminal"}', 0);
CREATE INDEX check_notes_by_time ON check_notes (workspace, made);
CREATE TABLE agents ( workspace TEXT NOT NULL REFERENCES workspaces, actor TEXT NOT NULL, machine TEXT NOT NULL, agent TEXT NOT NULL, sender TEXT NOT NULL, version TEXT NOT NULL, actions BIGINT NOT NULL, last_seen BIGINT NOT NULL, PRIMARY KEY (workspace, actor, machine, agent) );
INSERT INTO agents VALUES ('wkvhgqf3n45a', 'wragk556tdbq', 'laptop', '', 'member', '0.1.0', 0, 1798540931413949);
CREATE TABLE offers ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, state TEXT NOT NULL, map TEXT NOT NULL, rule TEXT NOT NULL, changed BIGINT NOT NULL, draft BIGINT, body TEXT, PRIMARY KEY (workspace, id) );
INSERT INTO offers VALUES ('wkvhgqf3n45a', 'dec317159fbc', 'open', 'release', 'yank', 1798540931921435, NULL, '{"id":"dec317159fbc","source":"team","map":"release","project":null,"subject":{"kind":"report","rule":"yank","verdict":"wrong_stop","breaks":false},"why":"release/yank was reported as wrong.","cases":[{"by":"member","agent":"claude-code","check":"enrc19cgw089","time":"2026-12-29T10:42:11.593202Z","project":"/srv/project","home":null,"action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"words":"It was a draft"}],"count":1,"opened":"2026-12-29T10:42:11.918372934Z","state":"open","decided":null}');
INSERT INTO offers VALUES ('wkvhgqf3n45a', '4338bc9d8a2a', 'open', 'team-learned', 'use-pnpm-not-npm', 1798540934254197, NULL, '{"id":"4338bc9d8a2a","source":"team","map":"team-learned","project":null,"subject":{"kind":"new_rule","map_name":"Learned from the team''s corrections","rule":{"id":"use-pnpm-not-npm","text":"Use pnpm, not npm.","response":"nudge","quote":{"words":"Use pnpm, not npm"},"on":["shell"],"programs":["npm"],"judge":true,"instant":{"violates":"commands.exists(c, c.program == \"npm\")"},"breaks":[{"kind":"shell","command":"npm install"}]}},"why":"2 members have made this correction.","cases":[{"by":"owner","agent":"codex","check":null,"time":"2026-12-29T10:42:14Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"Use pnpm, not npm"},{"by":"member","agent":"claude-code","check":null,"time":"2026-12-29T10:42:14.021541Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"no, use pnpm"}],"count":2,"opened":"2026-12-29T10:42:14.25253145Z","state":"open","decided":null}');
CREATE INDEX offers_by_state ON offers (workspace, state, changed);
CREATE INDEX overrides_not_offered ON check_notes (workspace, made) WHERE offered = 0 AND substr(record, 1, 19) = '{"event":"override"';
CREATE TABLE corrections ( workspace TEXT NOT NULL REFERENCES workspaces, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, id TEXT NOT NULL, made BIGINT NOT NULL, sender TEXT NOT NULL, topic TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, member, id) );
INSERT INTO corrections VALUES ('wkvhgqf3n45a', 'wragk556tdbq', 'a6edeeb87ec5', 1798540934021541, 'member', '6sejeh9wcn1j', '{"id":"a6edeeb87ec5","time":"2026-12-29T10:42:14.021541Z","agent":"claude-code","words":"no, use pnpm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
INSERT INTO corrections VALUES ('wkvhgqf3n45a', 'e0h0n7xcttyn', 'b', 1798540934000000, 'owner', '6sejeh9wcn1j', '{"id":"b","time":"2026-12-29T10:42:14Z","agent":"codex","words":"Use pnpm, not npm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
CREATE INDEX corrections_by_time ON corrections (workspace, made);
CREATE INDEX corrections_by_topic ON corrections (workspace, topic);
