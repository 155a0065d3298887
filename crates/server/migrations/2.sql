-- Suggested changes to the team's rules.
CREATE TABLE offers (
    workspace TEXT NOT NULL REFERENCES workspaces,
    id TEXT NOT NULL,
    state TEXT NOT NULL,
    map TEXT NOT NULL,
    rule TEXT NOT NULL,
    changed BIGINT NOT NULL,
    -- The version that accepting it made, if that had to wait for an editor.
    draft BIGINT,
    -- The offer, as JSON. Null for a declined one that is past its time: only the fact that it was declined is kept.
    body TEXT,
    PRIMARY KEY (workspace, id)
);
CREATE INDEX offers_by_state ON offers (workspace, state, changed);

-- An override waits at 0 until its check is here and it has been made into an offer. So those from before this
-- migration make offers too.
ALTER TABLE check_notes ADD COLUMN offered BIGINT NOT NULL DEFAULT 0;
CREATE INDEX overrides_not_offered ON check_notes (workspace, made)
    WHERE offered = 0 AND substr(record, 1, 19) = '{"event":"override"';
