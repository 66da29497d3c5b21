-- Format 1. A released migration is never edited: a change is a new, numbered file.
-- Dates are Unix milliseconds. An "uptime" is milliseconds for which the server has run.

CREATE TABLE server (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    uptime   INTEGER NOT NULL,
    accounts INTEGER NOT NULL -- kept by triggers: counting a million rows would hold up moves
) STRICT;
INSERT INTO server VALUES (1, 0, 0);

-- Players

CREATE TABLE accounts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused: seats outlive their accounts
    name     TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE, -- the name without case or look-alike letters
    joined   INTEGER NOT NULL,
    played   INTEGER NOT NULL DEFAULT 0, -- has had a seat in a match
    bot      INTEGER NOT NULL DEFAULT 0, -- repeats the setting, for lists
    settings TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE TRIGGER account_added AFTER INSERT ON accounts BEGIN UPDATE server SET accounts = accounts + 1; END;
CREATE TRIGGER account_gone AFTER DELETE ON accounts BEGIN UPDATE server SET accounts = accounts - 1; END;

CREATE TABLE keys (
    fingerprint TEXT PRIMARY KEY, -- as OpenSSH prints it: SHA256:...
    account     INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    added       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX keys_by_account ON keys (account);

CREATE TABLE codes (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind    TEXT NOT NULL, -- link, recovery
    hash    BLOB NOT NULL UNIQUE, -- SHA-256 of the code
    expires INTEGER,
    PRIMARY KEY (account, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE blocks (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    blocked INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (account, blocked)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked);

-- Matches

CREATE TABLE matches (
    id              INTEGER PRIMARY KEY,
    code            TEXT NOT NULL UNIQUE, -- the id that players see
    game            TEXT NOT NULL,
    size            TEXT,
    first_to        INTEGER NOT NULL,
    clock_seconds   INTEGER,
    clock_increment INTEGER,
    keep_start      INTEGER NOT NULL,
    private         INTEGER NOT NULL,
    tossed          INTEGER NOT NULL,
    join_code       TEXT,
    started         INTEGER NOT NULL
) STRICT;

CREATE TABLE seats (
    match_id           INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat               INTEGER NOT NULL,
    owner              TEXT NOT NULL, -- account, guest, computer
    account            INTEGER, -- no foreign key: an id that is gone means a deleted player
    seat_code          TEXT, -- a guest's
    level              TEXT, -- a computer's
    local              INTEGER NOT NULL, -- somebody else at the owner's keyboard
    name               TEXT, -- null in an account's own seat, which bears the account's name
    mark               TEXT NOT NULL,
    score              INTEGER, -- this and the rest are set when the match ends
    rating_before      INTEGER,
    provisional_before INTEGER,
    rating_after       INTEGER,
    provisional_after  INTEGER,
    PRIMARY KEY (match_id, seat)
) STRICT, WITHOUT ROWID;

-- A move touches only these two tables, which hold unfinished matches alone and so stay small.
CREATE TABLE in_play (
    match_id  INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    lines     INTEGER NOT NULL, -- the length of the log
    turn      INTEGER,
    last_move INTEGER NOT NULL -- an uptime
) STRICT;

CREATE TABLE log_lines (
    match_id INTEGER NOT NULL REFERENCES in_play ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    at       INTEGER NOT NULL, -- an uptime
    text     TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE results (
    id       INTEGER PRIMARY KEY, -- the order in which matches ended
    match_id INTEGER NOT NULL UNIQUE REFERENCES matches ON DELETE CASCADE,
    ended    INTEGER NOT NULL,
    winner   INTEGER,
    reason   TEXT NOT NULL,
    counted  INTEGER NOT NULL,
    hinted   INTEGER NOT NULL
) STRICT;

CREATE TABLE finished_logs (
    match_id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    lines    TEXT NOT NULL -- JSON: [[at, text], ...]
) STRICT;

-- Finished matches that are in nobody's history. Only the newest are kept.
CREATE TABLE guest_matches (
    id       INTEGER PRIMARY KEY,
    match_id INTEGER NOT NULL UNIQUE REFERENCES matches ON DELETE CASCADE
) STRICT;

-- Records

CREATE TABLE history (
    account INTEGER NOT NULL REFERENCES accounts,
    result  INTEGER NOT NULL, -- results.id; a match is never deleted while a history holds it
    seat    INTEGER NOT NULL,
    game    TEXT NOT NULL,
    private INTEGER NOT NULL,
    seen    INTEGER NOT NULL,
    rating  INTEGER, -- after the match, if it was rated
    PRIMARY KEY (account, result)
) STRICT, WITHOUT ROWID;
CREATE INDEX history_unseen ON history (account, result) WHERE seen = 0;
CREATE INDEX history_ratings ON history (account, game, result, rating) WHERE rating IS NOT NULL;

CREATE TABLE ratings (
    account     INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game        TEXT NOT NULL,
    rating      REAL NOT NULL,
    deviation   REAL NOT NULL, -- as of last_played
    volatility  REAL NOT NULL,
    last_played INTEGER NOT NULL,
    streak      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    -- The rating, rounded down.
    tier        INTEGER GENERATED ALWAYS AS (CAST(rating AS INTEGER) - (rating < CAST(rating AS INTEGER))),
    PRIMARY KEY (account, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (game, rating DESC, account);

CREATE TABLE records (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game    TEXT NOT NULL,
    kind    TEXT NOT NULL, -- rated, casual, or a level of the computer
    wins    INTEGER NOT NULL,
    losses  INTEGER NOT NULL,
    draws   INTEGER NOT NULL,
    -- Most wins, then most draws, then fewest losses.
    merit   INTEGER GENERATED ALWAYS AS ((wins << 40) + (min(draws, 999999) << 20) - min(losses, 999999)),
    PRIMARY KEY (account, game, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX records_by_rank ON records (game, kind, merit DESC, account);

-- How many players each leaderboard has at each whole rating or each merit, kept by triggers. A rank is a sum of
-- a few thousand of these rather than a count of every player above it.
CREATE TABLE tiers (
    game    TEXT NOT NULL,
    kind    TEXT NOT NULL, -- rated, or a level of the computer
    tier    INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (game, kind, tier)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER tier_emptied AFTER UPDATE ON tiers WHEN new.players = 0 BEGIN
    DELETE FROM tiers WHERE (game, kind, tier) = (new.game, new.kind, new.tier);
END;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO tiers VALUES (new.game, 'rated', new.tier, 1) ON CONFLICT DO UPDATE SET players = players + 1;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    INSERT INTO tiers VALUES (new.game, 'rated', new.tier, 1) ON CONFLICT DO UPDATE SET players = players + 1;
    UPDATE tiers SET players = players - 1 WHERE (game, kind, tier) = (old.game, 'rated', old.tier);
END;
CREATE TRIGGER rating_gone AFTER DELETE ON ratings BEGIN
    UPDATE tiers SET players = players - 1 WHERE (game, kind, tier) = (old.game, 'rated', old.tier);
END;
CREATE TRIGGER record_added AFTER INSERT ON records WHEN new.kind NOT IN ('rated', 'casual') BEGIN
    INSERT INTO tiers VALUES (new.game, new.kind, new.merit, 1) ON CONFLICT DO UPDATE SET players = players + 1;
END;
CREATE TRIGGER record_changed AFTER UPDATE ON records WHEN new.kind NOT IN ('rated', 'casual') BEGIN
    INSERT INTO tiers VALUES (new.game, new.kind, new.merit, 1) ON CONFLICT DO UPDATE SET players = players + 1;
    UPDATE tiers SET players = players - 1 WHERE (game, kind, tier) = (old.game, old.kind, old.merit);
END;
CREATE TRIGGER record_gone AFTER DELETE ON records WHEN old.kind NOT IN ('rated', 'casual') BEGIN
    UPDATE tiers SET players = players - 1 WHERE (game, kind, tier) = (old.game, old.kind, old.merit);
END;

-- Rated matches between two players. Each pair has a row from either side.
CREATE TABLE rivals (
    account INTEGER NOT NULL REFERENCES accounts,
    rival   INTEGER NOT NULL,
    wins    INTEGER NOT NULL,
    losses  INTEGER NOT NULL,
    draws   INTEGER NOT NULL,
    PRIMARY KEY (account, rival)
) STRICT, WITHOUT ROWID;

-- The lobby

CREATE TABLE invitations (
    code      TEXT PRIMARY KEY,
    sender    INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    recipient INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    proposal  TEXT NOT NULL, -- JSON
    expires   INTEGER NOT NULL
) STRICT;
CREATE INDEX invitations_by_sender ON invitations (sender);
CREATE INDEX invitations_by_recipient ON invitations (recipient);

CREATE TABLE mail (
    id      INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    letter  TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX mail_by_account ON mail (account);

CREATE TABLE feedback (
    id      INTEGER PRIMARY KEY,
    sent    INTEGER NOT NULL,
    player  TEXT NOT NULL,
    name    TEXT NOT NULL,
    email   TEXT NOT NULL,
    message TEXT NOT NULL
) STRICT;
CREATE INDEX feedback_by_date ON feedback (sent);

-- Moderation

CREATE TABLE sanctions (
    id      INTEGER PRIMARY KEY,
    kind    TEXT NOT NULL, -- ban, mute
    account INTEGER REFERENCES accounts ON DELETE CASCADE,
    network TEXT, -- 192.0.2.0/24
    until   INTEGER, -- null: for good
    reason  TEXT NOT NULL,
    admin   TEXT NOT NULL,
    CHECK ((account IS NULL) <> (network IS NULL)),
    UNIQUE (account, kind),
    UNIQUE (network, kind)
) STRICT;

-- A key that leaves an account takes a copy of its sanctions to the next account that it joins.
CREATE TABLE key_sanctions (
    id          INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    origin      INTEGER NOT NULL, -- the account that it left
    kind        TEXT NOT NULL,
    until       INTEGER,
    reason      TEXT NOT NULL,
    admin       TEXT NOT NULL,
    UNIQUE (fingerprint, kind)
) STRICT;
