-- For SQLite and PostgreSQL alike. Times are microseconds since 1970. A `hash` is the SHA-256 of a secret.

CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    keep_days BIGINT NOT NULL,
    -- Rises whenever the live maps or the tool kinds change.
    revision BIGINT NOT NULL
);

CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    password TEXT NOT NULL
);

CREATE TABLE members (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL REFERENCES workspaces,
    account TEXT NOT NULL REFERENCES accounts,
    role TEXT NOT NULL,
    titles TEXT NOT NULL,
    entered BIGINT NOT NULL,
    UNIQUE (workspace, account)
);
CREATE INDEX members_by_account ON members (account);

CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    member TEXT NOT NULL REFERENCES members ON DELETE CASCADE,
    expires BIGINT NOT NULL
);

CREATE TABLE api_keys (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    workspace TEXT NOT NULL REFERENCES workspaces,
    -- Whom it acts as. Null for an agent key.
    member TEXT REFERENCES members ON DELETE CASCADE,
    maker TEXT NOT NULL,
    maker_name TEXT NOT NULL,
    name TEXT NOT NULL,
    prefix TEXT NOT NULL,
    created BIGINT NOT NULL,
    last_used BIGINT
);

-- One-time links: a new workspace, an invitation, or a new password.
CREATE TABLE links (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    purpose TEXT NOT NULL,
    expires BIGINT NOT NULL,
    email TEXT,
    workspace TEXT REFERENCES workspaces,
    inviter TEXT REFERENCES members ON DELETE CASCADE,
    role TEXT,
    titles TEXT
);

CREATE TABLE device_codes (
    hash TEXT PRIMARY KEY,
    user_code TEXT NOT NULL UNIQUE,
    machine TEXT NOT NULL,
    state TEXT NOT NULL,
    member TEXT REFERENCES members ON DELETE CASCADE,
    asked BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    polled BIGINT NOT NULL,
    spacing BIGINT NOT NULL
);

CREATE TABLE attempts (
    name TEXT PRIMARY KEY,
    made BIGINT NOT NULL,
    expires BIGINT NOT NULL
);

CREATE TABLE map_versions (
    workspace TEXT NOT NULL REFERENCES workspaces,
    map TEXT NOT NULL,
    version BIGINT NOT NULL,
    state TEXT NOT NULL,
    base BIGINT,
    note TEXT,
    author TEXT NOT NULL,
    author_name TEXT NOT NULL,
    written BIGINT NOT NULL,
    reviewer TEXT,
    retired_by TEXT,
    -- What a list shows of it, as JSON.
    outline TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (workspace, map, version)
);
CREATE UNIQUE INDEX one_live_version ON map_versions (workspace, map) WHERE state = 'live';

CREATE TABLE tools (
    workspace TEXT NOT NULL REFERENCES workspaces,
    id TEXT NOT NULL,
    app TEXT NOT NULL,
    name TEXT NOT NULL,
    changed BIGINT NOT NULL,
    guess TEXT NOT NULL,
    kind TEXT,
    definition TEXT NOT NULL,
    PRIMARY KEY (workspace, id)
);

-- From here on, an `actor` is the id of a member or of an agent key, and `sender` is its name at the time.
CREATE TABLE asks (
    workspace TEXT NOT NULL REFERENCES workspaces,
    id TEXT NOT NULL,
    actor TEXT NOT NULL,
    sender TEXT NOT NULL,
    digest TEXT NOT NULL,
    -- An open ask that has expired is missed.
    state TEXT NOT NULL,
    opened BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    settled BIGINT,
    -- For each rule that asks: its owner, and whether it is approved.
    consents TEXT NOT NULL,
    answers TEXT NOT NULL,
    question TEXT NOT NULL,
    PRIMARY KEY (workspace, id)
);
CREATE INDEX asks_by_time ON asks (workspace, opened);

CREATE TABLE checks (
    workspace TEXT NOT NULL,
    id TEXT NOT NULL,
    made BIGINT NOT NULL,
    actor TEXT NOT NULL,
    sender TEXT NOT NULL,
    -- Null if the server made the check.
    machine TEXT,
    agent TEXT NOT NULL,
    verdict TEXT NOT NULL,
    -- These three are for filters: one item a line, in lower case.
    rules TEXT NOT NULL,
    owners TEXT NOT NULL,
    words TEXT NOT NULL,
    -- As a journal holds it.
    record TEXT NOT NULL,
    PRIMARY KEY (workspace, id)
);
CREATE INDEX checks_by_time ON checks (workspace, made, id);

-- Outcomes and overrides. One counts only if its actor is that of its check, which may arrive later.
CREATE TABLE check_notes (
    workspace TEXT NOT NULL,
    check_id TEXT NOT NULL,
    id TEXT NOT NULL,
    made BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    actor TEXT NOT NULL,
    sender TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (workspace, check_id, id)
);
CREATE INDEX check_notes_by_time ON check_notes (workspace, made);

CREATE TABLE agents (
    workspace TEXT NOT NULL REFERENCES workspaces,
    actor TEXT NOT NULL,
    machine TEXT NOT NULL,
    -- Empty for the machine itself.
    agent TEXT NOT NULL,
    sender TEXT NOT NULL,
    version TEXT NOT NULL,
    actions BIGINT NOT NULL,
    last_seen BIGINT NOT NULL,
    PRIMARY KEY (workspace, actor, machine, agent)
);
