-- Format 2.

-- What a match is played for is decided at its start: rated, casual, computer or unrecorded.
ALTER TABLE matches ADD COLUMN stakes TEXT NOT NULL DEFAULT 'unrecorded';
-- solo, invitation, open_table, quick_match or rematch. Format 1 did not say.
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

-- Wins against the computer with help. They are not among `wins`, and format 1 kept them only in the history.
ALTER TABLE records ADD COLUMN helped INTEGER NOT NULL DEFAULT 0;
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
UPDATE records SET highest = 1 WHERE kind = (
    SELECT kind FROM records AS won
    WHERE (won.account, won.game) = (records.account, records.game) AND wins > 0 AND kind IN ('easy', 'medium', 'hard')
    ORDER BY kind = 'hard' DESC, kind = 'medium' DESC LIMIT 1
);
