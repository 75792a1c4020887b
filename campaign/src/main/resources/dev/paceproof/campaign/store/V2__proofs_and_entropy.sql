-- The hash of each proof that has admitted a submission, to any campaign.
CREATE TABLE proofs (
    hash          TEXT PRIMARY KEY,
    submission_id TEXT NOT NULL REFERENCES submissions (id)
);

ALTER TABLE rounds ADD COLUMN mix TEXT;
