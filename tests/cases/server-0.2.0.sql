-- A database as handrail-server 0.2.0 left it, at migration 4. It loads into SQLite and PostgreSQL alike.
-- Each account has the password of the tests. The next lines hold the key of member@example.com, and the agent key.
-- hrp_wVJTJa2K7T4UnMDb6ZCTJepJ0kOFaU3bA7NlH1F4AiQ
-- hra_zApD91SvyLwH9kRSTghN0-mVYz0SDANx6NBEtAp9ZUA
CREATE TABLE migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL);
INSERT INTO migrations VALUES (1, 1798542269221352);
INSERT INTO migrations VALUES (2, 1798542269222194);
INSERT INTO migrations VALUES (3, 1798542269222465);
INSERT INTO migrations VALUES (4, 1798542269222627);
CREATE TABLE workspaces ( id TEXT PRIMARY KEY, name TEXT NOT NULL, keep_days BIGINT NOT NULL, revision BIGINT NOT NULL );
INSERT INTO workspaces VALUES ('dxbpmxyfmann', 'Example', 0, 2);
CREATE TABLE accounts ( id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, password TEXT NOT NULL );
INSERT INTO accounts VALUES ('bk1jz9p3nnyp', 'admin@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$xncvNORdMypuZCjoSK9y8A$40Pk2J1dd0PNhPSK4JdvQZ/QUl5nDP3afCo3QI9UTF0');
INSERT INTO accounts VALUES ('4bwxjpyj1a1j', 'owner@example.com', 'owner', '$argon2id$v=19$m=19456,t=2,p=1$owAVWvmKh6RNgO2gDRiOSQ$DZ+EhghVkgr/E2xAQrNUJ+gQQnxP+pv97xedUCcKLoc');
INSERT INTO accounts VALUES ('5m83vy6e3439', 'member@example.com', 'member', '$argon2id$v=19$m=19456,t=2,p=1$8Mm40GcJPOumDJiVwLafAw$dZpTpI5tvXJulh3Z8qXaz8YHnrOti3oLHkFb9LtYsy0');
CREATE TABLE members ( id TEXT PRIMARY KEY, workspace TEXT NOT NULL REFERENCES workspaces, account TEXT NOT NULL REFERENCES accounts, role TEXT NOT NULL, titles TEXT NOT NULL, entered BIGINT NOT NULL, UNIQUE (workspace, account) );
INSERT INTO members VALUES ('cd218c3bcaex', 'dxbpmxyfmann', 'bk1jz9p3nnyp', 'admin', '[]', 1798542269546468);
INSERT INTO members VALUES ('26cemppxhjae', 'dxbpmxyfmann', '4bwxjpyj1a1j', 'member', '["Release manager"]', 1798542269749973);
INSERT INTO members VALUES ('g8fqsrs51y91', 'dxbpmxyfmann', '5m83vy6e3439', 'member', '[]', 1798542269938085);
CREATE INDEX members_by_account ON members (account);
CREATE TABLE sessions ( hash TEXT PRIMARY KEY, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, expires BIGINT NOT NULL );
INSERT INTO sessions VALUES ('6f4919f96869df198d0e0ce03f564e50b74ee2c74b536317092fd531784e59e5', 'cd218c3bcaex', 1801134269549470);
INSERT INTO sessions VALUES ('8be43b3522cc8a0018ef1ce096be2733686e4242cb072830a17c38d0123096d5', '26cemppxhjae', 1801134269750111);
INSERT INTO sessions VALUES ('a684786379798a87263ed1c7a941944eb6ecc1ef396f6c4ceae0b275ee28ccf1', 'g8fqsrs51y91', 1801134269938248);
CREATE TABLE api_keys ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL REFERENCES workspaces, member TEXT REFERENCES members ON DELETE CASCADE, maker TEXT NOT NULL, maker_name TEXT NOT NULL, name TEXT NOT NULL, prefix TEXT NOT NULL, created BIGINT NOT NULL, last_used BIGINT );
INSERT INTO api_keys VALUES ('w7dtj3n238g3', '472a8904de2b3d07e7d63ba3da5b0ee37b62e6529ae15a47eba8b536a75a4f2d', 'dxbpmxyfmann', 'cd218c3bcaex', 'cd218c3bcaex', 'admin', 'laptop', 'hrp_-dp8UC', 1798542269570834, 1798542269577848);
INSERT INTO api_keys VALUES ('k8g9c7rs7q3a', '6222aba235a6ca25b4b694d85457b12a616389f745b2d7d2a975bae5fa0800ad', 'dxbpmxyfmann', '26cemppxhjae', '26cemppxhjae', 'owner', 'laptop', 'hrp_oU4waH', 1798542269759002, 1798542270957475);
INSERT INTO api_keys VALUES ('9wa3vdq9h959', '0429d9379cf6a1058b30a56e6e59245a36405dba7ed57ac6b5ac1c5274f03c9d', 'dxbpmxyfmann', 'g8fqsrs51y91', 'g8fqsrs51y91', 'member', 'laptop', 'hrp_wVJTJa', 1798542269954360, 1798542270039222);
INSERT INTO api_keys VALUES ('gd8fcxw15e5h', 'c17cb8fd2052a1e53c2c2357498c7ba0f38e9297898bcfd7fef35529c11eddf7', 'dxbpmxyfmann', NULL, 'cd218c3bcaex', 'admin', 'CI', 'hra_zApD91', 1798542269970682, 1798542273469678);
CREATE TABLE links ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, purpose TEXT NOT NULL, expires BIGINT NOT NULL, email TEXT, workspace TEXT REFERENCES workspaces, inviter TEXT REFERENCES members ON DELETE CASCADE, role TEXT, titles TEXT );
INSERT INTO links VALUES ('k62j06ry0x9n', '2d9e9f2d5adf4cce0a7cae8007e79e4c5c27ea77cef84aff80cad7ee0ec56338', 'invitation', 1799147069961671, 'guest@example.com', 'dxbpmxyfmann', 'cd218c3bcaex', 'member', '[]');
CREATE TABLE device_codes ( hash TEXT PRIMARY KEY, user_code TEXT NOT NULL UNIQUE, machine TEXT NOT NULL, state TEXT NOT NULL, member TEXT REFERENCES members ON DELETE CASCADE, asked BIGINT NOT NULL, expires BIGINT NOT NULL, polled BIGINT NOT NULL, spacing BIGINT NOT NULL );
INSERT INTO device_codes VALUES ('1b171e4a5dfaee4b57dcd7ec4b0b23168c94457df54e760d3985e711edb1ccfe', 'XHDC-WXGW', 'desk', 'pending', NULL, 1798542269994083, 1798542869994083, 0, 2000000);
CREATE TABLE attempts ( name TEXT PRIMARY KEY, made BIGINT NOT NULL, expires BIGINT NOT NULL );
INSERT INTO attempts VALUES ('aa76e79c35585aea0210d7b97b2067f2fc65b5c9905ecd05ee13804b146beaf8', 0, 1798542869420790);
INSERT INTO attempts VALUES ('7275d6a2b8f847b2d606b150869726375e19fda173025453c0b81a1ada0c903b', 1, 1798542869978413);
INSERT INTO attempts VALUES ('52ffec0d19a6d578de329ceea0d6e3436efad14935e6dad869d89eff853335f5', 2, 1798542870766417);
CREATE TABLE map_versions ( workspace TEXT NOT NULL REFERENCES workspaces, map TEXT NOT NULL, version BIGINT NOT NULL, state TEXT NOT NULL, base BIGINT, note TEXT, author TEXT NOT NULL, author_name TEXT NOT NULL, written BIGINT NOT NULL, reviewer TEXT, retired_by TEXT, outline TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (workspace, map, version) );
INSERT INTO map_versions VALUES ('dxbpmxyfmann', 'release', 1, 'replaced', NULL, NULL, 'cd218c3bcaex', 'admin', 1798542270011735, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing gets yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO map_versions VALUES ('dxbpmxyfmann', 'release', 2, 'live', 1, NULL, 'cd218c3bcaex', 'admin', 1798542270023831, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth a look.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO map_versions VALUES ('dxbpmxyfmann', 'release', 3, 'draft', 2, NULL, 'g8fqsrs51y91', 'member', 1798542270066069, NULL, NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"notes","text":"Release notes are checked first.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"publish","text":"Publishing needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"preview","text":"A preview is worth two looks.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false,"judge":false,"instant":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":null,"quote":null,"fix":null,"learning":false,"judge":false,"instant":false}]}', 'id = "release"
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
INSERT INTO tools VALUES ('dxbpmxyfmann', 'c6eec28a0307c8cfd5ce2cff', 'shop', 'save', 1798542270366476, 'write', NULL, '{"description":"Saves.","inputSchema":{"type":"object"},"name":"save"}');
CREATE TABLE asks ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL, opened BIGINT NOT NULL, expires BIGINT NOT NULL, settled BIGINT, consents TEXT NOT NULL, answers TEXT NOT NULL, question TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO asks VALUES ('dxbpmxyfmann', 'vx7rc24tdwzy', 'g8fqsrs51y91', 'member', 'c1bb1c4b20a79c3bc1d5244525f973d71caaabacc17ad9388805f86c2e047d38', 'approved', 1798542270768261, 1798542470768261, 1798542270974174, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO asks VALUES ('dxbpmxyfmann', 'wktasf076r3t', 'g8fqsrs51y91', 'member', '22bee94a821c91a716dd14a566dc75ee73833dfd9913dd97faa882f264e64217', 'approved_late', 1798542271081421, 1798542273078400, 1798542275957626, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"web"}]', '{"machine":"laptop","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
CREATE INDEX asks_by_time ON asks (workspace, opened);
CREATE TABLE checks ( workspace TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, machine TEXT, agent TEXT NOT NULL, verdict TEXT NOT NULL, rules TEXT NOT NULL, owners TEXT NOT NULL, words TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO checks VALUES ('dxbpmxyfmann', 'hmxs7tjy2by0', 1798542270509158, 'g8fqsrs51y91', 'member', 'laptop', 'claude-code', 'stop', '
release/yank
', '
', '
yank draft-2
hmxs7tjy2by0
/srv/project
member
laptop
nothing is yanked.
', '{"event":"check","id":"hmxs7tjy2by0","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('dxbpmxyfmann', 'vx7rc24tdwzy', 1798542270745689, 'g8fqsrs51y91', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 1
vx7rc24tdwzy
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"vx7rc24tdwzy","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 1","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('dxbpmxyfmann', 'wktasf076r3t', 1798542271024228, 'g8fqsrs51y91', 'member', 'laptop', 'claude-code', 'ask', '
release/ship
', '
release manager
', '
ship 2
wktasf076r3t
/srv/project
member
laptop
a release needs its manager.
', '{"event":"check","id":"wktasf076r3t","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"ship 2","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('dxbpmxyfmann', 'ky72w8045dgm', 1798542273138062, 'g8fqsrs51y91', 'member', 'laptop', 'claude-code', 'allow', '
', '
', '
npm install
ky72w8045dgm
/srv/project
member
laptop
', '{"event":"check","id":"ky72w8045dgm","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"npm install","cwd":"/srv/project"},"verdict":"allow","read_only":false,"findings":[],"effects":["package.install"]}');
INSERT INTO checks VALUES ('dxbpmxyfmann', 'epj6sh6e3rzh', 1798542273484783, 'gd8fcxw15e5h', 'CI', NULL, 'api', 'stop', '
release/yank
', '
', '
yank 1.0
epj6sh6e3rzh

ci

nothing is yanked.
', '{"event":"check","id":"epj6sh6e3rzh","agent":"api","project":"","action":{"kind":"shell","command":"yank 1.0"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","source":"team"}]}');
INSERT INTO checks VALUES ('dxbpmxyfmann', 'zc0m6bhsgd46', 1798542273517933, 'g8fqsrs51y91', 'member', 'laptop', 'claude-code', 'ask', '
builtin/git-clean
builtin/rewrite-watched
', '
', '
git clean -fdx
zc0m6bhsgd46
/srv/project
member
laptop
git clean deletes untracked files, and git cannot bring them back.
this may rewrite files in a folder that is under staged review.
', '{"event":"check","id":"zc0m6bhsgd46","agent":"claude-code","project":"/srv/project","action":{"kind":"shell","command":"git clean -fdx","cwd":"/srv/project"},"verdict":"ask","read_only":false,"findings":[{"map":"builtin","map_name":"Built-in rules","rule":"git-clean","response":"ask","text":"git clean deletes untracked files, and git cannot bring them back.","fix":"List them with git clean -n, then delete the ones you mean by name.","source":"builtin"},{"map":"builtin","map_name":"Built-in rules","rule":"rewrite-watched","response":"ask","text":"This may rewrite files in a folder that is under staged review.","fix":"Use the command''s check mode, and make the changes with the review server''s tools.","source":"builtin"}],"effects":["git.clean","review.rewrite"]}');
CREATE INDEX checks_by_time ON checks (workspace, made, id);
CREATE TABLE check_notes ( workspace TEXT NOT NULL, check_id TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, seq BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, record TEXT NOT NULL, offered BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (workspace, check_id, id) );
INSERT INTO check_notes VALUES ('dxbpmxyfmann', 'hmxs7tjy2by0', '76f4c3eb87b4668d8c508eb06bd3ea902a0205f86f001867253c860d23966412', 1798542270653147, 52, 'g8fqsrs51y91', 'member', '{"event":"override","id":"hmxs7tjy2by0","rule":"release/yank","reason":"It was a draft","verdict":"wrong_stop","source":"team"}', 1);
INSERT INTO check_notes VALUES ('dxbpmxyfmann', 'vx7rc24tdwzy', '4642ea8ed1be89002c351fe10e95514e4526c1034be3d0c37384b623660266fc', 1798542271004582, 54, 'g8fqsrs51y91', 'member', '{"event":"outcome","id":"vx7rc24tdwzy","outcome":"approved","by":"owner","via":"web"}', 0);
INSERT INTO check_notes VALUES ('dxbpmxyfmann', 'wktasf076r3t', 'c742cef6baf9fd26b1f06f82ca1abff339ed6c0be8be47d58182fe15d161a94c', 1798542273064896, 56, 'g8fqsrs51y91', 'member', '{"event":"outcome","id":"wktasf076r3t","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('dxbpmxyfmann', 'zc0m6bhsgd46', '43690289085fc9f44b4a2c4f29395eadaf478882e68a27be2230d81e8b51dede', 1798542273523418, 59, 'g8fqsrs51y91', 'member', '{"event":"outcome","id":"zc0m6bhsgd46","outcome":"no_answer"}', 0);
INSERT INTO check_notes VALUES ('dxbpmxyfmann', 'zc0m6bhsgd46', '8e0481d7cf2f8d0396548a97f62f8c53d4ac1283f339651c9d4324c0403a8758', 1798542273605948, 60, 'g8fqsrs51y91', 'member', '{"event":"outcome","id":"zc0m6bhsgd46","outcome":"approved_late","by":"tester","via":"terminal"}', 0);
CREATE INDEX check_notes_by_time ON check_notes (workspace, made);
CREATE TABLE agents ( workspace TEXT NOT NULL REFERENCES workspaces, actor TEXT NOT NULL, machine TEXT NOT NULL, agent TEXT NOT NULL, sender TEXT NOT NULL, version TEXT NOT NULL, actions BIGINT NOT NULL, last_seen BIGINT NOT NULL, PRIMARY KEY (workspace, actor, machine, agent) );
INSERT INTO agents VALUES ('dxbpmxyfmann', 'g8fqsrs51y91', 'laptop', '', 'member', '0.1.0', 0, 1798542270408941);
CREATE TABLE offers ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, state TEXT NOT NULL, map TEXT NOT NULL, rule TEXT NOT NULL, changed BIGINT NOT NULL, draft BIGINT, body TEXT, PRIMARY KEY (workspace, id) );
INSERT INTO offers VALUES ('dxbpmxyfmann', 'dec317159fbc', 'open', 'release', 'yank', 1798542270888011, NULL, '{"id":"dec317159fbc","source":"team","map":"release","project":null,"subject":{"kind":"report","rule":"yank","verdict":"wrong_stop","breaks":false},"why":"release/yank was reported as wrong.","cases":[{"by":"member","agent":"claude-code","check":"hmxs7tjy2by0","time":"2026-12-29T11:04:30.509158Z","project":"/srv/project","home":null,"action":{"kind":"shell","command":"yank draft-2","cwd":"/srv/project"},"words":"It was a draft"}],"count":1,"opened":"2026-12-29T11:04:30.878838087Z","state":"open","decided":null}');
INSERT INTO offers VALUES ('dxbpmxyfmann', 'fa2245f7a068', 'open', 'team-learned', 'use-pnpm-not-npm', 1798542273453574, NULL, '{"id":"fa2245f7a068","source":"team","map":"team-learned","project":null,"subject":{"kind":"new_rule","map_name":"Learned from the team''s corrections","rule":{"id":"use-pnpm-not-npm","text":"Use pnpm, not npm.","response":"nudge","quote":{"words":"Use pnpm, not npm"},"on":["shell"],"programs":["npm"],"judge":true,"instant":{"violates":"commands.exists(c, c.program == \"npm\")"},"breaks":[{"kind":"shell","command":"npm install"}]}},"why":"2 members have made this correction.","cases":[{"by":"owner","agent":"codex","check":null,"time":"2026-12-29T11:04:33Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"Use pnpm, not npm"},{"by":"member","agent":"claude-code","check":null,"time":"2026-12-29T11:04:33.154958Z","project":"","home":null,"action":{"kind":"shell","command":"npm install"},"words":"no, use pnpm"}],"count":2,"opened":"2026-12-29T11:04:33.446521213Z","state":"open","decided":null}');
CREATE INDEX offers_by_state ON offers (workspace, state, changed);
CREATE INDEX overrides_not_offered ON check_notes (workspace, made) WHERE offered = 0 AND substr(record, 1, 19) = '{"event":"override"';
CREATE TABLE corrections ( workspace TEXT NOT NULL REFERENCES workspaces, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, id TEXT NOT NULL, made BIGINT NOT NULL, sender TEXT NOT NULL, topic TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, member, id) );
INSERT INTO corrections VALUES ('dxbpmxyfmann', 'g8fqsrs51y91', '00eda91f36fd', 1798542273154958, 'member', '47v4dtt429df', '{"id":"00eda91f36fd","time":"2026-12-29T11:04:33.154958Z","agent":"claude-code","words":"no, use pnpm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
INSERT INTO corrections VALUES ('dxbpmxyfmann', '26cemppxhjae', 'b', 1798542273000000, 'owner', '47v4dtt429df', '{"id":"b","time":"2026-12-29T11:04:33Z","agent":"codex","words":"Use pnpm, not npm","action":{"kind":"shell","command":"npm install"},"properties":[]}');
CREATE INDEX corrections_by_time ON corrections (workspace, made);
CREATE INDEX corrections_by_topic ON corrections (workspace, topic);
CREATE TABLE days_in_use (day BIGINT PRIMARY KEY);
INSERT INTO days_in_use VALUES (20816);
