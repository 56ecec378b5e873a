-- An account has a row here once any of these has been set.
CREATE TABLE profiles (
    account BIGINT PRIMARY KEY,
    -- 0 is a player, 1 a moderator, 2 an admin.
    role BIGINT NOT NULL DEFAULT 0,
    -- 1 if it is on the allow-list.
    allowed BIGINT NOT NULL DEFAULT 0,
    cosmetic TEXT NOT NULL DEFAULT ''
);
-- 1 while only those on the allow-list may play.
INSERT INTO counters VALUES ('allow_list', 0), ('audit', 0);

-- Copies of what each character has counted, for ranking.
CREATE TABLE statistics (
    account BIGINT NOT NULL,
    name TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (account, name)
);
CREATE INDEX statistics_by_rank ON statistics (name, value);

CREATE TABLE entitlements (account BIGINT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (account, name));

CREATE TABLE audit (
    number BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    place TEXT NOT NULL,
    caller TEXT NOT NULL,
    line TEXT NOT NULL,
    verdict TEXT NOT NULL
);

-- What hubs that run alone have in common.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The worlds that a hub has asked the fleet for, and that have not come up.
CREATE TABLE allocations (world TEXT PRIMARY KEY, asked_at BIGINT NOT NULL);
