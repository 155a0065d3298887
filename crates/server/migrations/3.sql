-- A member's corrections go when the member does.
CREATE TABLE corrections (
    workspace TEXT NOT NULL REFERENCES workspaces,
    member TEXT NOT NULL REFERENCES members ON DELETE CASCADE,
    id TEXT NOT NULL,
    made BIGINT NOT NULL,
    sender TEXT NOT NULL,
    -- The same for corrections that say the same, whoever made them.
    topic TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (workspace, member, id)
);
CREATE INDEX corrections_by_time ON corrections (workspace, made);
CREATE INDEX corrections_by_topic ON corrections (workspace, topic);
