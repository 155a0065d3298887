-- A database as handrail-server 0.1.0 left it, at migration 1. It loads into SQLite and PostgreSQL alike.
-- Each account has the password of the tests, and the key of member@example.com is on the next line.
-- hrp_ZDiJlX-TfhY-XasjKggK1JwwINYH6zFURDd52h_il90
CREATE TABLE migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL);
INSERT INTO migrations VALUES (1, 1798227492034791);
CREATE TABLE workspaces ( id TEXT PRIMARY KEY, name TEXT NOT NULL, keep_days BIGINT NOT NULL, revision BIGINT NOT NULL );
INSERT INTO workspaces VALUES ('z45zp3fryag7', 'Example', 0, 2);
CREATE TABLE accounts ( id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, password TEXT NOT NULL );
INSERT INTO accounts VALUES ('ndcq6z34yzgw', 'admin@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$bg4xOG+Mcq9d1KoCCOzEhg$ijum7BSrE4YeVEKZGgbwur14mpNWvst3qCw53nqYr6E');
INSERT INTO accounts VALUES ('dp7009ps2698', 'owner@example.com', 'owner', '$argon2id$v=19$m=19456,t=2,p=1$dPvkV18hNCiQOgLJhX/Jhw$RRxiCPOG1dS9f/zrcGD3yUmRTX8lg3n4FTD5ygKIojo');
INSERT INTO accounts VALUES ('7q7k9vs2dpz6', 'member@example.com', 'member', '$argon2id$v=19$m=19456,t=2,p=1$2WigFYu6lbOK6F4NPgIBzw$VpK7LaygrtFgpf4PDsX1j76k8tDc6c6FaDp6A2xCD/I');
CREATE TABLE members ( id TEXT PRIMARY KEY, workspace TEXT NOT NULL REFERENCES workspaces, account TEXT NOT NULL REFERENCES accounts, role TEXT NOT NULL, titles TEXT NOT NULL, entered BIGINT NOT NULL, UNIQUE (workspace, account) );
INSERT INTO members VALUES ('d351nhf33pdb', 'z45zp3fryag7', 'ndcq6z34yzgw', 'admin', '[]', 1798227492610150);
INSERT INTO members VALUES ('vhgqj4sww3bt', 'z45zp3fryag7', 'dp7009ps2698', 'member', '["Release manager"]', 1798227493006341);
INSERT INTO members VALUES ('hk1kfattbk90', 'z45zp3fryag7', '7q7k9vs2dpz6', 'member', '[]', 1798227493309775);
CREATE INDEX members_by_account ON members (account);
CREATE TABLE sessions ( hash TEXT PRIMARY KEY, member TEXT NOT NULL REFERENCES members ON DELETE CASCADE, expires BIGINT NOT NULL );
CREATE TABLE api_keys ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, workspace TEXT NOT NULL REFERENCES workspaces, member TEXT REFERENCES members ON DELETE CASCADE, maker TEXT NOT NULL, maker_name TEXT NOT NULL, name TEXT NOT NULL, prefix TEXT NOT NULL, created BIGINT NOT NULL, last_used BIGINT );
INSERT INTO api_keys VALUES ('74mhswejt02s', 'a28e6b00614cb1ff91b8e6e5462b5ae16faa635ee13b09344900114d4986c3a9', 'z45zp3fryag7', 'd351nhf33pdb', 'd351nhf33pdb', 'admin', 'laptop', 'hrp_sQVDfr', 1798227492669334, 1798227492721797);
INSERT INTO api_keys VALUES ('bjje6ygwsr90', 'fdb1ee9513a5cb231ce3e06fce263f7d49f431fc76bad810f458aace0a8bbb42', 'z45zp3fryag7', 'vhgqj4sww3bt', 'vhgqj4sww3bt', 'owner', 'laptop', 'hrp_5gV38y', 1798227493022692, 1798227493538547);
INSERT INTO api_keys VALUES ('1et78v0s4dcf', '055e94784b4125200c5cc6b3115402d93472d9c8933f291437aa65489d2b529d', 'z45zp3fryag7', 'hk1kfattbk90', 'hk1kfattbk90', 'member', 'laptop', 'hrp_ZDiJlX', 1798227493314448, 1798227493400879);
CREATE TABLE links ( id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, purpose TEXT NOT NULL, expires BIGINT NOT NULL, email TEXT, workspace TEXT REFERENCES workspaces, inviter TEXT REFERENCES members ON DELETE CASCADE, role TEXT, titles TEXT );
CREATE TABLE device_codes ( hash TEXT PRIMARY KEY, user_code TEXT NOT NULL UNIQUE, machine TEXT NOT NULL, state TEXT NOT NULL, member TEXT REFERENCES members ON DELETE CASCADE, asked BIGINT NOT NULL, expires BIGINT NOT NULL, polled BIGINT NOT NULL, spacing BIGINT NOT NULL );
CREATE TABLE attempts ( name TEXT PRIMARY KEY, made BIGINT NOT NULL, expires BIGINT NOT NULL );
INSERT INTO attempts VALUES ('aa76e79c35585aea0210d7b97b2067f2fc65b5c9905ecd05ee13804b146beaf8', 0, 1798228092330234);
INSERT INTO attempts VALUES ('8054e8448d7ebccf1feb42fbb1ae0b92e0c5175c7b5416a0819938ea612a241c', 1, 1798228093515474);
CREATE TABLE map_versions ( workspace TEXT NOT NULL REFERENCES workspaces, map TEXT NOT NULL, version BIGINT NOT NULL, state TEXT NOT NULL, base BIGINT, note TEXT, author TEXT NOT NULL, author_name TEXT NOT NULL, written BIGINT NOT NULL, reviewer TEXT, retired_by TEXT, outline TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (workspace, map, version) );
INSERT INTO map_versions VALUES ('z45zp3fryag7', 'release', 1, 'replaced', NULL, NULL, 'd351nhf33pdb', 'admin', 1798227493361474, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false}]}', 'id = "release"
name = "Releases"

[[rule]]
id = "ship"
text = "A release needs its manager."
response = "ask"
owner = "Release manager"
programs = ["ship"]
');
INSERT INTO map_versions VALUES ('z45zp3fryag7', 'release', 2, 'live', 1, 'Add yank', 'd351nhf33pdb', 'admin', 1798227493379110, 'admin', NULL, '{"id":"release","name":"Releases","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[{"id":"ship","text":"A release needs its manager.","response":"ask","owner":"Release manager","quote":null,"fix":null,"learning":false},{"id":"yank","text":"Nothing is yanked.","response":"stop","owner":"Release manager","quote":null,"fix":null,"learning":false}]}', 'id = "release"
name = "Releases"

[[rule]]
id = "ship"
text = "A release needs its manager."
response = "ask"
owner = "Release manager"
programs = ["ship"]

[[rule]]
id = "yank"
text = "Nothing is yanked."
response = "stop"
owner = "Release manager"
programs = ["yank"]
');
INSERT INTO map_versions VALUES ('z45zp3fryag7', 'docs', 1, 'draft', NULL, NULL, 'hk1kfattbk90', 'member', 1798227493426001, NULL, NULL, '{"id":"docs","name":"docs","description":null,"apps":[],"live":null,"drafts":0,"fields":[],"rules":[]}', 'id = "docs"
');
CREATE UNIQUE INDEX one_live_version ON map_versions (workspace, map) WHERE state = 'live';
CREATE TABLE tools ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, app TEXT NOT NULL, name TEXT NOT NULL, changed BIGINT NOT NULL, guess TEXT NOT NULL, kind TEXT, definition TEXT NOT NULL, PRIMARY KEY (workspace, id) );
CREATE TABLE asks ( workspace TEXT NOT NULL REFERENCES workspaces, id TEXT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL, opened BIGINT NOT NULL, expires BIGINT NOT NULL, settled BIGINT, consents TEXT NOT NULL, answers TEXT NOT NULL, question TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO asks VALUES ('z45zp3fryag7', 'ag57rmzatjy1', 'hk1kfattbk90', 'member', '40ca93b03fc0165f69fbb1f58ad13288a7a08d97fab552f21d0601367f8bdf66', 'approved', 1798227493516310, 1798228093516310, 1798227493540207, '[{"owner":"Release manager","is_given":true}]', '[{"by":"owner","via":"api"}]', '{"machine":"laptop","agent":"codex","project":"/work/shop","action":{"kind":"shell","command":"ship 1.0","cwd":"/work/shop"},"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
CREATE INDEX asks_by_time ON asks (workspace, opened);
CREATE TABLE checks ( workspace TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, machine TEXT, agent TEXT NOT NULL, verdict TEXT NOT NULL, rules TEXT NOT NULL, owners TEXT NOT NULL, words TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, id) );
INSERT INTO checks VALUES ('z45zp3fryag7', 'ag57rmzatjy1', 1798227493463180, 'hk1kfattbk90', 'member', NULL, 'api', 'ask', '
release/ship
', '
release manager
', '
ship 1.0
ag57rmzatjy1
/work/shop
member

a release needs its manager.
', '{"event":"check","id":"ag57rmzatjy1","agent":"api","project":"/work/shop","action":{"kind":"shell","command":"ship 1.0","cwd":"/work/shop"},"verdict":"ask","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"ship","response":"ask","text":"A release needs its manager.","owner":"Release manager","source":"team"}]}');
INSERT INTO checks VALUES ('z45zp3fryag7', 'qkwbc5vgxbc3', 1798227493837828, 'hk1kfattbk90', 'member', 'laptop', 'claude-code', 'stop', '
release/yank
', '
release manager
', '
yank draft-2
qkwbc5vgxbc3
/work/shop
member
laptop
nothing is yanked.
', '{"event":"check","id":"qkwbc5vgxbc3","agent":"claude-code","project":"/work/shop","action":{"kind":"shell","command":"yank draft-2","cwd":"/work/shop"},"verdict":"stop","read_only":false,"findings":[{"map":"release","map_name":"Releases","rule":"yank","response":"stop","text":"Nothing is yanked.","owner":"Release manager","source":"team"}]}');
CREATE INDEX checks_by_time ON checks (workspace, made, id);
CREATE TABLE check_notes ( workspace TEXT NOT NULL, check_id TEXT NOT NULL, id TEXT NOT NULL, made BIGINT NOT NULL, seq BIGINT NOT NULL, actor TEXT NOT NULL, sender TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (workspace, check_id, id) );
INSERT INTO check_notes VALUES ('z45zp3fryag7', 'ag57rmzatjy1', 'approved', 1798227493541460, 0, 'hk1kfattbk90', 'owner', '{"event":"outcome","id":"ag57rmzatjy1","outcome":"approved","by":"owner","via":"api"}');
INSERT INTO check_notes VALUES ('z45zp3fryag7', 'ag57rmzatjy1', '57a7efa6be63b4bea6e146733bb58f98cf3bdab0e83d6ac70644d34c76540328', 1798227493601895, 0, 'hk1kfattbk90', 'member', '{"event":"override","id":"ag57rmzatjy1","rule":"ship","reason":"It was agreed"}');
INSERT INTO check_notes VALUES ('z45zp3fryag7', 'qkwbc5vgxbc3', '761d74a17dbc6d723f0693506bfe3ba5f5bb0df1a8bff8549a31ab30a67a3921', 1798227494054058, 2, 'hk1kfattbk90', 'member', '{"event":"override","id":"qkwbc5vgxbc3","rule":"release/yank","reason":"It was a draft"}');
CREATE INDEX check_notes_by_time ON check_notes (workspace, made);
CREATE TABLE agents ( workspace TEXT NOT NULL REFERENCES workspaces, actor TEXT NOT NULL, machine TEXT NOT NULL, agent TEXT NOT NULL, sender TEXT NOT NULL, version TEXT NOT NULL, actions BIGINT NOT NULL, last_seen BIGINT NOT NULL, PRIMARY KEY (workspace, actor, machine, agent) );
INSERT INTO agents VALUES ('z45zp3fryag7', 'hk1kfattbk90', 'laptop', 'claude-code', 'member', '0.1.0', 1, 1798227493937224);
INSERT INTO agents VALUES ('z45zp3fryag7', 'hk1kfattbk90', 'laptop', '', 'member', '0.1.0', 0, 1798227493937224);
