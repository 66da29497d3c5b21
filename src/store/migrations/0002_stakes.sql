-- Format 2.

-- What a match is played for is decided at its start: rated, casual, computer or unrecorded.
ALTER TABLE matches ADD COLUMN stakes TEXT NOT NULL DEFAULT 'unrecorded';
-- solo, invitation, open_table, quick_match, rematch or tournament. Format 1 did not say.
ALTER TABLE matches ADD COLUMN origin TEXT NOT NULL DEFAULT 'unknown';

-- Format 1 worked the stakes out from the seats at the end, and recorded no match with a shared keyboard.
-- Finished matches keep what they got; unfinished ones take the present rule.
UPDATE matches SET stakes = (
    SELECT CASE
        WHEN count(*) = 2 AND sum(owner = 'account' AND NOT local) = 2 THEN 'rated'
        WHEN count(*) = 2 AND sum(owner = 'account' AND NOT local) = 1 AND sum(owner = 'computer') = 1 THEN 'computer'
        WHEN count(DISTINCT account) + count(DISTINCT seat_code) < 2 THEN 'unrecorded'
        WHEN sum(local) > 0 AND matches.id NOT IN (SELECT match_id FROM in_play) THEN 'unrecorded'
        ELSE 'casual'
    END
    FROM seats WHERE match_id = matches.id
);
UPDATE matches SET stakes = 'unrecorded'
    WHERE stakes = 'computer' AND size IN ('2x2', '2x3', '3x2', '2x4', '4x2') AND id IN (SELECT match_id FROM in_play);

-- Wins against the computer with help. They are not among `wins`, and format 1 kept them only in the history.
ALTER TABLE records ADD COLUMN helped INTEGER NOT NULL DEFAULT 0;
-- Those of `wins` that format 1 counted on boards which are now practice. They beat no level.
ALTER TABLE records ADD COLUMN practice INTEGER NOT NULL DEFAULT 0;
-- Marks the record against the highest level that the account has beaten unaided. Only that one is ranked.
ALTER TABLE records ADD COLUMN highest INTEGER NOT NULL DEFAULT 0;

DROP TRIGGER record_added;
DROP TRIGGER record_changed;
DROP TRIGGER record_gone;
DROP INDEX records_by_rank;
DELETE FROM tiers WHERE kind <> 'rated';
CREATE INDEX records_by_rank ON records (game, kind, merit DESC, account) WHERE highest;
CREATE TRIGGER record_changed AFTER UPDATE ON records WHEN old.highest OR new.highest BEGIN
    INSERT INTO tiers SELECT new.game, new.kind, new.merit, 1 WHERE new.highest
        ON CONFLICT DO UPDATE SET players = players + 1;
    UPDATE tiers SET players = players - 1 WHERE old.highest AND (game, kind, tier) = (old.game, old.kind, old.merit);
END;
CREATE TRIGGER record_gone AFTER DELETE ON records WHEN old.highest BEGIN
    UPDATE tiers SET players = players - 1 WHERE (game, kind, tier) = (old.game, old.kind, old.merit);
END;

INSERT INTO records (account, game, kind, wins, losses, draws, helped)
    SELECT accounts.id, game, computer.level, 0, 0, 0, count(*)
    FROM results JOIN matches ON matches.id = results.match_id
    JOIN seats AS won ON won.match_id = matches.id AND won.seat = winner
    JOIN accounts ON accounts.id = won.account
    JOIN seats AS computer ON computer.match_id = matches.id AND computer.owner = 'computer'
    WHERE hinted AND counted AND stakes = 'computer' GROUP BY 1, 2, 3
    ON CONFLICT DO UPDATE SET helped = excluded.helped;
UPDATE records SET practice = small.wins FROM (
    SELECT won.account, game, computer.level, count(*) AS wins
    FROM results JOIN matches ON matches.id = results.match_id
    JOIN seats AS won ON won.match_id = matches.id AND won.seat = winner
    JOIN seats AS computer ON computer.match_id = matches.id AND computer.owner = 'computer'
    WHERE NOT hinted AND counted AND stakes = 'computer' AND size IN ('2x2', '2x3', '3x2', '2x4', '4x2') GROUP BY 1, 2, 3
) AS small WHERE (records.account, records.game, kind) = (small.account, small.game, small.level);
UPDATE records SET highest = 1 WHERE kind = (
    SELECT kind FROM records AS won
    WHERE (won.account, won.game) = (records.account, records.game) AND wins > practice AND kind IN ('easy', 'medium', 'hard')
    ORDER BY kind = 'hard' DESC, kind = 'medium' DESC LIMIT 1
);

ALTER TABLE matches ADD COLUMN days INTEGER; -- for each move

-- Quick wins over the rival, less losses to them, and the date of the latest
ALTER TABLE rivals ADD COLUMN quick_wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rivals ADD COLUMN last_quick_win INTEGER;
CREATE INDEX rivals_by_meetings ON rivals (account, wins + losses + draws DESC, rival);

-- The seats of a guest's visit, for the code that gives them to an account
CREATE TABLE guest_results (
    id        INTEGER PRIMARY KEY,
    hash      BLOB NOT NULL, -- SHA-256 of the code
    match_id  INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat_code TEXT NOT NULL,
    expires   INTEGER NOT NULL
) STRICT;
CREATE INDEX guest_results_by_code ON guest_results (hash);
CREATE INDEX guest_results_by_match ON guest_results (match_id);

-- Established ratings rank above provisional ones, and people and bots have boards of their own.
DROP TRIGGER rating_added;
DROP TRIGGER rating_changed;
DROP TRIGGER rating_gone;
DROP INDEX ratings_by_rank;
ALTER TABLE ratings ADD COLUMN bot INTEGER NOT NULL DEFAULT 0; -- repeats the account's
-- The date on which idleness makes it provisional again; null while it is provisional.
ALTER TABLE ratings ADD COLUMN established_until INTEGER;
ALTER TABLE ratings ADD COLUMN standing REAL GENERATED ALWAYS AS (rating + 100000 * (established_until IS NOT NULL));
ALTER TABLE ratings ADD COLUMN standing_tier INTEGER GENERATED ALWAYS AS (tier + 100000 * (established_until IS NOT NULL));
UPDATE ratings SET
    bot = (SELECT bot FROM accounts WHERE id = account),
    -- The deviation passes 110 after this many idle periods of five days.
    established_until = iif(deviation > 110, NULL, last_played + 432000000 *
        (1 + CAST((110 * 110 - deviation * deviation) / (volatility * volatility * 173.7178 * 173.7178) AS INTEGER)));
CREATE INDEX ratings_by_standing ON ratings (game, standing DESC, account);
CREATE INDEX ratings_by_bot_and_standing ON ratings (game, bot, standing DESC, account);
CREATE INDEX ratings_by_established_until ON ratings (established_until) WHERE established_until IS NOT NULL;

DELETE FROM tiers WHERE kind = 'rated';
INSERT INTO tiers SELECT game, 'rated', standing_tier, count(*) FROM ratings GROUP BY game, standing_tier;
INSERT INTO tiers SELECT game, iif(bot, 'rated bots', 'rated people'), standing_tier, count(*) FROM ratings
    GROUP BY game, bot, standing_tier;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO tiers
        VALUES (new.game, 'rated', new.standing_tier, 1), (new.game, iif(new.bot, 'rated bots', 'rated people'), new.standing_tier, 1)
        ON CONFLICT DO UPDATE SET players = players + 1;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    INSERT INTO tiers
        VALUES (new.game, 'rated', new.standing_tier, 1), (new.game, iif(new.bot, 'rated bots', 'rated people'), new.standing_tier, 1)
        ON CONFLICT DO UPDATE SET players = players + 1;
    UPDATE tiers SET players = players - 1
        WHERE game = old.game AND kind IN ('rated', iif(old.bot, 'rated bots', 'rated people')) AND tier = old.standing_tier;
END;
CREATE TRIGGER rating_gone AFTER DELETE ON ratings BEGIN
    UPDATE tiers SET players = players - 1
        WHERE game = old.game AND kind IN ('rated', iif(old.bot, 'rated bots', 'rated people')) AND tier = old.standing_tier;
END;
CREATE TRIGGER bot_changed AFTER UPDATE OF bot ON accounts WHEN new.bot <> old.bot BEGIN
    UPDATE ratings SET bot = new.bot WHERE account = new.id;
END;

-- Tournaments

ALTER TABLE matches ADD COLUMN tournament TEXT; -- its code
CREATE INDEX matches_by_tournament ON matches (tournament) WHERE tournament IS NOT NULL;

CREATE TABLE tournaments (
    id        INTEGER PRIMARY KEY,
    code      TEXT NOT NULL UNIQUE,
    organiser INTEGER NOT NULL, -- no foreign key: an id that is gone means a deleted player
    plan      TEXT NOT NULL, -- JSON
    created   INTEGER NOT NULL,
    status    TEXT NOT NULL, -- open, running, finished, cancelled
    ends      INTEGER, -- an arena's end, as an uptime
    ended     INTEGER
) STRICT;
CREATE INDEX tournaments_unfinished ON tournaments (organiser) WHERE ended IS NULL;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser, ended) WHERE ended IS NOT NULL;
CREATE INDEX tournaments_cancelled ON tournaments (id) WHERE status = 'cancelled';

CREATE TABLE entrants (
    tournament TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    account    INTEGER, -- as a seat's
    seat_code  TEXT, -- this and the name are a guest's
    name       TEXT,
    entry      TEXT NOT NULL, -- active, paused, withdrawn, removed, left, barred
    rank       INTEGER, -- this and the points, in quarters, are set when it finishes
    points     INTEGER,
    ended      INTEGER, -- repeats the tournament's once there is a rank, so that an index finds the latest placings
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_account ON entrants (account, ended) WHERE ended IS NOT NULL;
CREATE INDEX entrants_by_seat_code ON entrants (seat_code) WHERE seat_code IS NOT NULL;

-- A pairing is stored before its match, and takes a copy of the result: a match between guests is not kept for good.
CREATE TABLE pairings (
    id         INTEGER PRIMARY KEY,
    tournament TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    match_code TEXT NOT NULL UNIQUE,
    first      INTEGER NOT NULL, -- entrants' numbers, in the order of seats
    second     INTEGER NOT NULL,
    result     TEXT -- first, second, drawn
) STRICT;
CREATE INDEX pairings_by_tournament ON pairings (tournament);
CREATE INDEX pairings_in_play ON pairings (tournament) WHERE result IS NULL;

-- Moderation. After this script, `names::renew_keys` brings the keys of names up to date.

ALTER TABLE sanctions RENAME TO sanctions_1;
CREATE TABLE sanctions (
    id      INTEGER PRIMARY KEY,
    kind    TEXT NOT NULL, -- ban, mute
    account INTEGER REFERENCES accounts ON DELETE CASCADE,
    network TEXT, -- 192.0.2.0/24
    guest   TEXT NOT NULL DEFAULT '', -- with a guest's name here, it touches only those there who have no key
    until   INTEGER, -- null: for good
    reason  TEXT NOT NULL,
    admin   TEXT NOT NULL,
    CHECK ((account IS NULL) <> (network IS NULL)),
    UNIQUE (account, kind),
    UNIQUE (network, guest, kind)
) STRICT;
INSERT INTO sanctions (id, kind, account, network, until, reason, admin) SELECT * FROM sanctions_1;
DROP TABLE sanctions_1;

-- Names that an admin has taken away. Only admins add to it, so it needs no index.
CREATE TABLE retired_names (
    name_key TEXT NOT NULL,
    account  INTEGER REFERENCES accounts ON DELETE SET NULL,
    until    INTEGER NOT NULL
) STRICT;

CREATE TABLE reports (
    id       INTEGER PRIMARY KEY,
    sent     INTEGER NOT NULL,
    reporter TEXT NOT NULL,
    reported TEXT NOT NULL,
    guest_at TEXT, -- a guest's address
    reason   TEXT NOT NULL,
    chat     TEXT NOT NULL -- JSON
) STRICT;

-- Lessons done, the puzzle rating and the daily streak
CREATE TABLE learners (
    account  INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    progress TEXT NOT NULL -- JSON
) STRICT;

-- Only the first try at a puzzle is rated.
CREATE TABLE puzzles_tried (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    puzzle  INTEGER NOT NULL,
    PRIMARY KEY (account, puzzle)
) STRICT, WITHOUT ROWID;

-- A puzzle that no account has been rated against has no row, and keeps its first rating.
CREATE TABLE puzzle_ratings (
    puzzle     INTEGER PRIMARY KEY,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL
) STRICT;

CREATE TABLE daily_solvers (
    day     INTEGER PRIMARY KEY, -- since 1970, in UTC
    solvers INTEGER NOT NULL
) STRICT;
