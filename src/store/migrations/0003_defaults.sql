-- Format 3.

-- Expiry. The machine's date can be wrong, so whatever expires also has the uptime at which it does.
-- An existing row gets the time that it has left by the date. Where the date still ends it, it gets at least
-- 30 days, so that a wrong date during this migration deletes nothing.

CREATE TEMP TABLE now AS SELECT unixepoch() * 1000 AS date, uptime, 86400000 AS day FROM server;

ALTER TABLE codes ADD COLUMN expires_uptime INTEGER;
UPDATE codes SET expires_uptime = (SELECT uptime + 600000 FROM now) WHERE expires IS NOT NULL;

ALTER TABLE sanctions ADD COLUMN until_uptime INTEGER;
UPDATE sanctions SET until_uptime = (SELECT uptime + max(until - date, 30 * day) FROM now);
ALTER TABLE key_sanctions ADD COLUMN until_uptime INTEGER;
UPDATE key_sanctions SET until_uptime = (SELECT uptime + max(until - date, 30 * day) FROM now);

ALTER TABLE retired_names ADD COLUMN until_uptime INTEGER NOT NULL DEFAULT 0;
UPDATE retired_names SET until_uptime = (SELECT uptime + 30 * day FROM now);

ALTER TABLE rivals RENAME COLUMN last_quick_win TO quick_wins_until;
ALTER TABLE rivals ADD COLUMN quick_wins_until_uptime INTEGER;
UPDATE rivals SET quick_wins_until = quick_wins_until + day, quick_wins_until_uptime = uptime + day FROM now
    WHERE quick_wins_until IS NOT NULL;

-- What cannot be undone goes by the uptime alone.

ALTER TABLE invitations RENAME COLUMN expires TO expires_uptime;
-- One that seems more than a day overdue may be so only by a wrong date, and gets a day.
UPDATE invitations SET expires_uptime =
    (SELECT uptime + iif(date - expires_uptime > day, day, max(expires_uptime - date, 0)) FROM now);

ALTER TABLE reports ADD COLUMN expires_uptime INTEGER NOT NULL DEFAULT 0;
UPDATE reports SET expires_uptime = (SELECT uptime + min(max(sent + 90 * day - date, 30 * day), 90 * day) FROM now);

-- The uptime at which an open tournament starts by itself or, if it has no start time, is cancelled.
ALTER TABLE tournaments ADD COLUMN open_until INTEGER NOT NULL DEFAULT 0;
-- If its start seems more than a day overdue, the date may be wrong, so it waits its whole time again.
UPDATE tournaments SET open_until = (
    SELECT uptime + coalesce(iif(date - start > day, wait, min(max(start - date, 0), wait)), 8 * day)
    FROM now, (SELECT 1000 * (plan ->> '$.starts_in.secs') AS wait, created + 1000 * (plan ->> '$.starts_in.secs') AS start)
) WHERE status = 'open';

-- A player keeps a few streaks, so that a puzzle solved under a wrong date does not end the true one.
UPDATE learners SET progress = json_set(
    json_remove(progress, '$.streak', '$.last_solved', '$.daily'),
    '$.streaks', json(iif(
        progress ->> '$.last_solved' IS NULL,
        '[]',
        json_array(json_object('last', progress ->> '$.last_solved', 'days', progress ->> '$.streak'))
    )),
    '$.daily_tries', json(iif(progress ->> '$.daily' IS NULL, '[]', json_array(progress -> '$.daily')))
);

-- The leaderboard has one order: `standing`, which is the rating less twice its uncertainty.

DROP TRIGGER rating_added;
DROP TRIGGER rating_changed;
DROP TRIGGER rating_gone;
DROP TRIGGER bot_changed;
ALTER TABLE ratings RENAME TO ratings_2;
CREATE TABLE ratings (
    account        INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game           TEXT NOT NULL,
    rating         REAL NOT NULL,
    deviation      REAL NOT NULL, -- as of last_played
    volatility     REAL NOT NULL,
    last_played    INTEGER NOT NULL, -- an uptime, which may be negative
    streak         INTEGER NOT NULL,
    best_streak    INTEGER NOT NULL,
    bot            INTEGER NOT NULL, -- repeats the account's
    standing       REAL NOT NULL,
    standing_until INTEGER, -- the uptime at which idleness changes the standing; null once it cannot
    -- The standing, rounded down.
    standing_tier  INTEGER GENERATED ALWAYS AS (CAST(standing AS INTEGER) - (standing < CAST(standing AS INTEGER))),
    PRIMARY KEY (account, game)
) STRICT, WITHOUT ROWID;
-- The server works out each exact standing as it starts.
INSERT INTO ratings
    SELECT account, game, rating, deviation, volatility, uptime - max(date - last_played, 0), streak, best_streak,
           bot, rating - 2 * deviation, 0
    FROM ratings_2, now;
DROP TABLE ratings_2;
CREATE INDEX ratings_by_standing ON ratings (game, standing DESC, account);
CREATE INDEX ratings_by_bot_and_standing ON ratings (game, bot, standing DESC, account);
CREATE INDEX ratings_by_standing_until ON ratings (standing_until) WHERE standing_until IS NOT NULL;

DELETE FROM tiers WHERE kind IN ('rated', 'rated people', 'rated bots');
INSERT INTO tiers SELECT game, 'rated', standing_tier, count(*) FROM ratings GROUP BY game, standing_tier;
INSERT INTO tiers SELECT game, iif(bot, 'rated bots', 'rated people'), standing_tier, count(*) FROM ratings
    GROUP BY game, bot, standing_tier;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO tiers
        VALUES (new.game, 'rated', new.standing_tier, 1), (new.game, iif(new.bot, 'rated bots', 'rated people'), new.standing_tier, 1)
        ON CONFLICT DO UPDATE SET players = players + 1;
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF standing, bot ON ratings BEGIN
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

DROP TABLE now;

-- Accounts

-- Set once the account has been rated under the rule for two bots. It can then no longer be labelled a person.
ALTER TABLE accounts ADD COLUMN stays_bot INTEGER NOT NULL DEFAULT 0;

-- Linking a key must not throw away an account that has a tournament.
UPDATE accounts SET played = 1 WHERE id IN (SELECT organiser FROM tournaments UNION SELECT account FROM entrants);

-- Format 2 stored "I start" as a choice even where it was only the default, which is now the better seat.
UPDATE accounts SET settings = json_set(settings, '$.last.dots.first', NULL)
    WHERE json_valid(settings) AND settings ->> '$.last.dots.first' = 'me'
      AND settings ->> '$.last.dots.seats[1].computer' IS NOT NULL;

-- Feedback is deleted with the account that sent it.
ALTER TABLE feedback ADD COLUMN account INTEGER REFERENCES accounts ON DELETE CASCADE;
UPDATE feedback SET account = accounts.id FROM accounts WHERE accounts.name = player AND joined <= sent;
CREATE INDEX feedback_by_account ON feedback (account) WHERE account IS NOT NULL;

-- Matches begun in format 1

-- Format 1 had no deadline for a first move, so one could already be overdue. Where the seat to move in a timed match
-- has not moved yet, a pause gives its clock back the time since it got the turn. The deadline then counts from now.
CREATE TEMP TABLE first_moves AS
    SELECT match_id, lines, uptime, uptime - last_move AS waited
    FROM in_play JOIN matches ON matches.id = match_id, server
    WHERE origin = 'unknown' AND clock_seconds IS NOT NULL AND turn IS NOT NULL AND uptime > last_move
      AND NOT EXISTS (
          SELECT 1 FROM log_lines WHERE log_lines.match_id = in_play.match_id AND text LIKE 'move ' || turn || ' %');
INSERT INTO log_lines (match_id, number, at, text) SELECT match_id, lines, uptime, 'pause ' || waited FROM first_moves;
UPDATE in_play SET lines = lines + 1 WHERE match_id IN (SELECT match_id FROM first_moves);
DROP TABLE first_moves;

-- Format 1 did not store how the players met. A match between people becomes an invitation, so that calling it off
-- is not held against anybody.
UPDATE matches SET origin = (
    SELECT iif(sum(owner <> 'computer' AND NOT local) > 1, 'invitation', 'solo') FROM seats WHERE match_id = matches.id
) WHERE origin = 'unknown';

-- Tournaments

-- A match of an unlisted tournament is shown only to those who have the tournament's code.
ALTER TABLE matches ADD COLUMN unlisted INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET unlisted = 1 WHERE tournament IN (SELECT code FROM tournaments WHERE NOT plan ->> '$.listed');
UPDATE history SET private = 1
    WHERE result IN (SELECT results.id FROM results JOIN matches ON matches.id = match_id WHERE unlisted);

-- Set if the match ended before both players had moved.
ALTER TABLE pairings ADD COLUMN forfeited INTEGER NOT NULL DEFAULT 0;
UPDATE pairings SET forfeited = 1 WHERE result IN ('first', 'second') AND match_code IN
    (SELECT code FROM matches JOIN results ON match_id = matches.id WHERE NOT counted);

-- Set if the organiser removed one of the players from the tournament before the match ended.
ALTER TABLE results ADD COLUMN removal INTEGER NOT NULL DEFAULT 0;

-- The final standings are stored whole, so that a later change of the rules leaves them as they were.
ALTER TABLE entrants ADD COLUMN tie_break INTEGER; -- in quarters
ALTER TABLE entrants ADD COLUMN annulled INTEGER NOT NULL DEFAULT 0; -- none of their results counted

-- Format 2 worked tie-breaks out on demand, in this way.
CREATE TEMP TABLE halves AS
    SELECT tournament, id, first AS player, second AS opponent, 2 * (result = 'first') + (result = 'drawn') AS halves
    FROM pairings WHERE result IS NOT NULL
    UNION ALL
    SELECT tournament, id, second, first, 2 * (result = 'second') + (result = 'drawn')
    FROM pairings WHERE result IS NOT NULL
    UNION ALL
    -- In a round robin, a match that a withdrawal left unplayed was won by whoever stayed.
    SELECT code, NULL, stayed.number, gone.number, 2 FROM tournaments
    JOIN entrants AS stayed ON stayed.tournament = code AND stayed.entry IN ('active', 'paused')
    JOIN entrants AS gone ON gone.tournament = code AND gone.entry IN ('withdrawn', 'removed')
    WHERE plan ->> '$.format' = 'round-robin' AND NOT EXISTS (
        SELECT 1 FROM pairings WHERE pairings.tournament = code
            AND min(first, second) = min(stayed.number, gone.number)
            AND max(first, second) = max(stayed.number, gone.number));
-- These are in quarters, and include the points that a removed entrant had won.
CREATE TEMP TABLE totals AS
    SELECT tournament, player, sum(halves * iif(is_arena, iif(is_on_streak, 8, 4), 2)) AS total FROM (
        SELECT tournament, player, halves, plan ->> '$.format' = 'arena' AS is_arena,
               lag(halves, 1) OVER own + lag(halves, 2) OVER own = 4 AS is_on_streak
        FROM halves JOIN tournaments ON code = tournament
        WINDOW own AS (PARTITION BY tournament, player ORDER BY halves.id)
    ) GROUP BY tournament, player;
UPDATE entrants SET tie_break = 0 WHERE rank IS NOT NULL;
UPDATE entrants SET tie_break = sums.tie_break FROM (
    SELECT halves.tournament, halves.player, sum(total * halves / 2) AS tie_break
    FROM halves JOIN totals ON totals.tournament = halves.tournament AND totals.player = opponent GROUP BY 1, 2
) AS sums WHERE (entrants.tournament, number) = (sums.tournament, sums.player) AND rank IS NOT NULL;
DROP TABLE halves;
DROP TABLE totals;

-- Guests

-- A guest is an account with a negative id. Their name is not reserved, so its key is one that no name has.
CREATE TABLE guests (
    account    INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    pass       BLOB UNIQUE, -- SHA-256; null while the guest is being removed
    one_time   INTEGER NOT NULL, -- the pass is a short one, which works once
    first_seen INTEGER NOT NULL, -- this and the next are uptimes
    last_seen  INTEGER NOT NULL
) STRICT;
CREATE INDEX guests_by_last_seen ON guests (last_seen);

ALTER TABLE server ADD COLUMN guests INTEGER NOT NULL DEFAULT 0; -- `accounts` counts only those with keys
DROP TRIGGER account_added;
DROP TRIGGER account_gone;
CREATE TRIGGER account_added AFTER INSERT ON accounts BEGIN
    UPDATE server SET accounts = accounts + (new.id > 0), guests = guests + (new.id < 0);
END;
CREATE TRIGGER account_gone AFTER DELETE ON accounts BEGIN
    UPDATE server SET accounts = accounts - (old.id > 0), guests = guests - (old.id < 0);
END;

-- A guest's sanction on an address covers the guests who were first seen from this uptime on.
ALTER TABLE sanctions ADD COLUMN since_uptime INTEGER NOT NULL DEFAULT 0;

-- Each seat code and each visit code of format 2 gets a guest's id.
CREATE TEMP TABLE old_codes (number INTEGER PRIMARY KEY, seat_code TEXT UNIQUE, visit_hash BLOB UNIQUE);
INSERT INTO old_codes (seat_code)
    SELECT seat_code FROM seats WHERE seat_code IS NOT NULL
    UNION SELECT seat_code FROM entrants WHERE seat_code IS NOT NULL;
INSERT INTO old_codes (visit_hash) SELECT DISTINCT hash FROM guest_results;
UPDATE seats SET account = -number FROM old_codes WHERE old_codes.seat_code = seats.seat_code;
UPDATE seats SET account = -number FROM guest_results JOIN old_codes ON visit_hash = hash
    WHERE (guest_results.match_id, guest_results.seat_code) = (seats.match_id, seats.seat_code);
UPDATE entrants SET account = -old_codes.number FROM old_codes WHERE old_codes.seat_code = entrants.seat_code;

-- The codes that still lead somewhere become passes: those of visits, unfinished matches and unfinished tournaments.
-- After this script, `migrations::hash_seat_codes` gives a pass to the guests of the last two kinds.
DELETE FROM old_codes WHERE visit_hash IS NULL AND -number NOT IN (
    SELECT account FROM in_play JOIN seats USING (match_id) WHERE account < 0
    UNION SELECT account FROM entrants JOIN tournaments ON code = tournament WHERE account < 0 AND tournaments.ended IS NULL
);
CREATE TEMP TABLE old_names AS
    SELECT account, name FROM (
        SELECT account, name, row_number() OVER (PARTITION BY account ORDER BY local, latest DESC) AS choice FROM (
            SELECT account, name, local, match_id AS latest FROM seats WHERE account < 0
            UNION ALL SELECT account, name, 0, 0 FROM entrants WHERE account < 0)
    ) WHERE choice = 1;
INSERT INTO accounts (id, name, name_key, joined, played)
    SELECT account, name, ' ' || account, unixepoch() * 1000, 1 FROM old_names JOIN old_codes ON number = -account;
INSERT INTO guests (account, pass, one_time, first_seen, last_seen)
    SELECT id, visit_hash, 1, uptime, uptime FROM old_codes JOIN accounts ON id = -number, (SELECT uptime FROM server);
DROP TABLE old_names;

-- A seat's owner stays `guest` only if that guest has no account. Such a seat keeps the name that it has.
UPDATE seats SET owner = 'account', name = iif(local, name, NULL) WHERE account IN (SELECT account FROM guests);

INSERT INTO history (account, result, seat, game, private, seen)
    SELECT account, result, seat, game, private, 1 FROM (
        SELECT account, results.id AS result, seat, game, private OR unlisted AS private, min(local)
        FROM seats JOIN results USING (match_id) JOIN matches ON matches.id = match_id
        WHERE account < 0 AND owner = 'account' GROUP BY account, results.id);
INSERT INTO records (account, game, kind, wins, losses, draws, helped)
    SELECT account, game, kind, sum(won AND NOT helped), sum(lost), sum(NOT won AND NOT lost AND NOT helped), sum(won AND helped)
    FROM (
        SELECT history.account, history.game,
               iif(stakes = 'casual', 'casual', (SELECT max(level) FROM seats WHERE match_id = matches.id)) AS kind,
               winner IS seat AS won, winner IS NOT seat AND winner IS NOT NULL AS lost,
               hinted AND stakes = 'computer' AS helped
        FROM history JOIN results ON results.id = result JOIN matches ON matches.id = match_id
        WHERE account < 0 AND counted AND stakes IN ('casual', 'computer')
    ) GROUP BY account, game, kind;

DROP TABLE guest_results;
DROP TABLE guest_matches;
DROP INDEX entrants_by_seat_code;
CREATE INDEX entrants_by_guest ON entrants (account) WHERE account < 0;
ALTER TABLE entrants DROP COLUMN seat_code;
ALTER TABLE seats DROP COLUMN seat_code;

-- Learning

-- Whether the first try solved it without a hint. Null where format 2 did not record that.
ALTER TABLE puzzles_tried ADD COLUMN solved_first INTEGER;
-- The day of the latest failure. Null unless the puzzle has been failed, and is still to come back.
ALTER TABLE puzzles_tried ADD COLUMN failed_on INTEGER;
-- It was solved later on the day of that failure.
ALTER TABLE puzzles_tried ADD COLUMN solved_since INTEGER NOT NULL DEFAULT 0;

CREATE TABLE daily_puzzles (
    day    INTEGER PRIMARY KEY, -- since 1970, in UTC
    puzzle INTEGER NOT NULL
) STRICT;

-- A row for each mistake with a theme that a review found in the account's own play.
CREATE TABLE reviewed_mistakes (
    id         INTEGER PRIMARY KEY,
    account    INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    match_code TEXT NOT NULL,
    round      INTEGER NOT NULL,
    game       TEXT NOT NULL,
    theme      TEXT NOT NULL
) STRICT;
CREATE INDEX reviewed_mistakes_by_account ON reviewed_mistakes (account);

-- Where an account left off: on the analysis board, in a lesson, a puzzle or a run, or among its mistakes.
CREATE TABLE bookmarks (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name    TEXT NOT NULL,
    state   TEXT NOT NULL, -- JSON
    PRIMARY KEY (account, name)
) STRICT;

-- Browsers that are linked to an account. Each goes with the key that made its link code.
ALTER TABLE codes ADD COLUMN made_by TEXT;
CREATE TABLE browsers (
    name           TEXT PRIMARY KEY, -- as `keys` lists it: browser-...
    token          BLOB NOT NULL UNIQUE, -- SHA-256 of its cookie
    account        INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    key            TEXT NOT NULL REFERENCES keys ON DELETE CASCADE,
    added          INTEGER NOT NULL,
    expires        INTEGER NOT NULL,
    expires_uptime INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX browsers_by_account ON browsers (account);
CREATE INDEX browsers_by_key ON browsers (key);

-- Swiss tournaments, and what an organiser can do

ALTER TABLE tournaments ADD COLUMN closed INTEGER NOT NULL DEFAULT 0; -- it takes no more entrants
ALTER TABLE tournaments ADD COLUMN round INTEGER; -- this and the next are set when a Swiss starts
ALTER TABLE tournaments ADD COLUMN rounds INTEGER;
ALTER TABLE tournaments ADD COLUMN early_end TEXT; -- no_pairing, too_few

ALTER TABLE entrants ADD COLUMN level TEXT; -- set if the entrant is the computer
ALTER TABLE entrants ADD COLUMN name_fixed INTEGER NOT NULL DEFAULT 0; -- the organiser chose this guest's name, or readmitted them under it

ALTER TABLE pairings RENAME TO pairings_2;
CREATE TABLE pairings (
    id         INTEGER PRIMARY KEY,
    tournament TEXT NOT NULL REFERENCES tournaments (code) ON DELETE CASCADE,
    match_code TEXT UNIQUE, -- null if it was decided without a match
    first      INTEGER NOT NULL, -- entrants' numbers, in the order of seats
    second     INTEGER, -- null for a bye
    result     TEXT, -- first, second, drawn, neither
    forfeited  INTEGER NOT NULL DEFAULT 0,
    round      INTEGER -- in a Swiss
) STRICT;
INSERT INTO pairings SELECT id, tournament, match_code, first, second, result, forfeited, NULL FROM pairings_2;
DROP TABLE pairings_2;
CREATE INDEX pairings_by_tournament ON pairings (tournament);
CREATE INDEX pairings_in_play ON pairings (tournament) WHERE result IS NULL;

-- The latest 100,000 passes that were replaced, or went with their guest. A browser may still have one as its cookie.
CREATE TABLE retired_passes (
    id   INTEGER PRIMARY KEY,
    pass BLOB NOT NULL UNIQUE -- SHA-256
) STRICT;
CREATE TRIGGER pass_replaced AFTER UPDATE OF pass ON guests WHEN old.pass IS NOT NULL BEGIN
    INSERT OR IGNORE INTO retired_passes (pass) VALUES (old.pass);
END;
CREATE TRIGGER pass_gone AFTER DELETE ON guests WHEN old.pass IS NOT NULL BEGIN
    INSERT OR IGNORE INTO retired_passes (pass) VALUES (old.pass);
END;
CREATE TRIGGER pass_retired AFTER INSERT ON retired_passes BEGIN
    DELETE FROM retired_passes WHERE id <= new.id - 100000;
END;
