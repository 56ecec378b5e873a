-- The newest save format that a server may have written. Whoever raises it backs up first.
INSERT INTO counters VALUES ('format', 1);

-- Equal for names that look alike. The program fills it in, because SQL cannot work it out.
ALTER TABLE accounts ADD COLUMN skeleton TEXT NOT NULL DEFAULT '';
CREATE INDEX accounts_by_skeleton ON accounts (skeleton);

-- The network protocol of the server that runs it, or that last did.
ALTER TABLE worlds ADD COLUMN protocol BIGINT NOT NULL DEFAULT 1;

-- Where quick play takes its player back to, or empty.
ALTER TABLE characters ADD COLUMN last_world TEXT NOT NULL DEFAULT '';
UPDATE characters SET last_world =
    COALESCE((SELECT MIN(world) FROM places WHERE places.account = characters.account), '');

-- What the numbers in a world's rows of format 1 meant when the world was upgraded.
CREATE TABLE legends (world TEXT PRIMARY KEY, data BYTEA NOT NULL);

-- 1 if whoever plays on the server's own machine made the account, and so needs no password for it.
ALTER TABLE profiles ADD COLUMN is_host BIGINT NOT NULL DEFAULT 0;
UPDATE profiles SET is_host = 1
    WHERE role = 2 AND account IN (SELECT id FROM accounts WHERE password_hash = '');

-- The fingerprints of the certificates that its server may show to a browser, end to end.
ALTER TABLE worlds ADD COLUMN browser_fingerprints BYTEA NOT NULL DEFAULT '';

-- The id of the game that a world runs, and of the one that an account's character belongs to.
ALTER TABLE worlds ADD COLUMN game TEXT NOT NULL DEFAULT 'sandbox';
ALTER TABLE characters ADD COLUMN game TEXT NOT NULL DEFAULT 'sandbox';
-- The world that its holder is to send its player to, or empty.
ALTER TABLE characters ADD COLUMN summons TEXT NOT NULL DEFAULT '';

-- An account's characters in the games other than the one that it played last.
CREATE TABLE resting_characters (
    account BIGINT NOT NULL,
    game TEXT NOT NULL,
    last_world TEXT NOT NULL,
    data BYTEA NOT NULL,
    PRIMARY KEY (account, game)
);

-- What each character has counted, up to 2^53. `statistics` has the sums over all games.
CREATE TABLE game_statistics (
    account BIGINT NOT NULL,
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (account, name, game)
);
INSERT INTO game_statistics (account, name, game, value)
    SELECT account, name, 'sandbox',
    CASE WHEN value < 9007199254740992 THEN value ELSE 9007199254740992 END FROM statistics;
