-- A released migration is never edited: a change is a new file. Times are milliseconds since 1970.

CREATE TABLE campaigns (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    state         TEXT NOT NULL,
    opening       BOOLEAN NOT NULL DEFAULT FALSE,
    problem       TEXT,
    bundle        TEXT NOT NULL,
    weights       TEXT NOT NULL,
    rules         TEXT NOT NULL,
    ceilings      TEXT NOT NULL,
    source_commit TEXT NOT NULL,
    manifest_hash TEXT,
    leader_id     TEXT,
    created_at    BIGINT NOT NULL,
    opened_at     BIGINT,
    closed_at     BIGINT
);

CREATE TABLE listed_keys (
    campaign_id TEXT NOT NULL REFERENCES campaigns (id),
    list        TEXT NOT NULL,
    public_key  TEXT NOT NULL,
    PRIMARY KEY (campaign_id, list, public_key)
);

-- The stage and the score repeat the last event, so that lists need no join.
CREATE TABLE submissions (
    id           TEXT PRIMARY KEY,
    campaign_id  TEXT NOT NULL REFERENCES campaigns (id),
    position     INTEGER NOT NULL,
    log_hash     TEXT NOT NULL,
    public_key   TEXT NOT NULL,
    nonce        TEXT NOT NULL,
    commitment   TEXT NOT NULL,
    patch        TEXT,
    fingerprint  TEXT,
    image        TEXT,
    log          TEXT,
    stage        TEXT NOT NULL,
    events       INTEGER NOT NULL DEFAULT 0,
    faults       INTEGER NOT NULL DEFAULT 0,
    retry_at     BIGINT,
    requeues     INTEGER NOT NULL DEFAULT 0,
    reason       TEXT,
    sentence     TEXT,
    standing     TEXT,
    score        DOUBLE PRECISION,
    committed_at BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    settled_at   BIGINT,
    UNIQUE (campaign_id, position),
    UNIQUE (campaign_id, public_key, nonce)
);
CREATE INDEX submissions_by_stage ON submissions (stage, campaign_id, position);
CREATE INDEX submissions_by_score ON submissions (campaign_id, score DESC, position);
CREATE INDEX submissions_by_fingerprint ON submissions (campaign_id, fingerprint);

CREATE TABLE events (
    submission_id TEXT NOT NULL REFERENCES submissions (id),
    number        INTEGER NOT NULL,
    stage         TEXT NOT NULL,
    at            BIGINT NOT NULL,
    detail        TEXT NOT NULL,
    PRIMARY KEY (submission_id, number)
);

CREATE TABLE rounds (
    id          TEXT PRIMARY KEY,
    campaign_id TEXT NOT NULL REFERENCES campaigns (id),
    ordinal     INTEGER NOT NULL,
    state       TEXT NOT NULL,
    seed        BIGINT NOT NULL,
    salt        TEXT NOT NULL,
    defender_id TEXT,
    summary     TEXT,
    result      TEXT,
    evidence    TEXT,
    digest      TEXT,
    lead_score  TEXT,
    started_at  BIGINT NOT NULL,
    ended_at    BIGINT,
    UNIQUE (campaign_id, ordinal)
);
CREATE INDEX rounds_by_state ON rounds (state);

CREATE TABLE seats (
    round_id      TEXT NOT NULL REFERENCES rounds (id),
    submission_id TEXT NOT NULL REFERENCES submissions (id),
    PRIMARY KEY (round_id, submission_id)
);

CREATE TABLE leaders (
    campaign_id   TEXT NOT NULL REFERENCES campaigns (id),
    number        INTEGER NOT NULL,
    submission_id TEXT REFERENCES submissions (id),
    round_id      TEXT REFERENCES rounds (id),
    reason        TEXT NOT NULL,
    at            BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, number)
);
