-- No column is ever null, and times are seconds since 1970.

CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
INSERT INTO counters VALUES ('account', 0), ('party', 0);

-- A deleted account keeps its row, because pieces name their builder by its id.
CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    -- A PHC string, or empty for an account that cannot log in.
    password TEXT NOT NULL,
    -- 0 may play, 1 is banned, 2 is deleted.
    standing BIGINT NOT NULL,
    -- 0 for none.
    party BIGINT NOT NULL,
    known_address TEXT NOT NULL
);
CREATE INDEX accounts_by_party ON accounts (party);

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    account BIGINT NOT NULL,
    -- The hash of the refresh token that it was issued with. A refresh token has its own.
    family BLOB NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_account ON tokens (account);

CREATE TABLE invitations (
    account BIGINT NOT NULL,
    inviter BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (account, inviter)
);

CREATE TABLE worlds (
    name TEXT PRIMARY KEY,
    lease BIGINT NOT NULL,
    commits BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    -- The data folder of the server that holds it.
    keeper TEXT NOT NULL,
    address TEXT NOT NULL,
    capacity BIGINT NOT NULL,
    -- Empty while no server takes players.
    ticket_key BLOB NOT NULL,
    fingerprint BLOB NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE reliefs (world TEXT PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE layers (
    world TEXT NOT NULL,
    x BIGINT NOT NULL,
    z BIGINT NOT NULL,
    layer BIGINT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (world, x, z, layer)
);

CREATE TABLE characters (
    account BIGINT PRIMARY KEY,
    -- The one world that may write it, or empty.
    holder TEXT NOT NULL,
    -- 1 if another world wants it, and 2 if its password has been reset.
    eviction BIGINT NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX characters_by_holder ON characters (holder);

CREATE TABLE places (
    account BIGINT NOT NULL,
    world TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (account, world)
);

CREATE TABLE seats (
    world TEXT NOT NULL,
    account BIGINT NOT NULL,
    -- The largest number once it has been taken up.
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (world, account)
);
