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
