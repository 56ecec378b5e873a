//! Writes one moment of a world, in a number of round trips that does not grow with its rows.
//!
//! The rows for each table travel as one JSON array, and all their bytes as one blob, of which a
//! row names its part. Both databases can take those apart, so each statement is written once.

use crate::seats::ACTIVE;
use crate::sql::{PATIENCE, Transaction, query};
use crate::{AccountId, Database, Error, Lease};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

/// A large commit is given the time to travel at this rate.
const SLOWEST_BYTES_PER_S: usize = 250_000;

/// A character's statistic counts up to this, so that its sum over a thousand games still fits.
pub const HIGHEST_STATISTIC: i64 = 1 << 53;

/// One transaction.
#[derive(Default)]
pub struct Commit<'a> {
    /// The world's own row.
    pub data: &'a [u8],
    /// Left as it is if empty.
    pub relief: &'a [u8],
    /// Left as it is if empty.
    pub legend: &'a [u8],
    /// X, z, layer and bytes. Empty bytes delete it.
    pub layers: Vec<([i64; 3], &'a [u8])>,
    /// Each with its place in this world.
    pub characters: Vec<(AccountId, &'a [u8], &'a [u8])>,
    /// Those that the world lets go of afterwards.
    pub released: Vec<AccountId>,
    /// Those of the characters that have changed.
    pub statistics: Vec<(AccountId, &'a str, i64)>,
}

/// Why a character has to leave its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    /// Another world wants it.
    Wanted,
    /// Its account is banned, deleted or reset.
    Barred,
}

/// What a commit learns about the characters that the world still holds.
#[derive(Debug, Default)]
pub struct Receipt {
    /// Those that have to leave.
    pub evictions: Vec<(AccountId, Eviction)>,
    /// Those whose party has gone to another world, with its name.
    pub summons: Vec<(AccountId, String)>,
    /// For each, every other member of its party.
    pub allies: Vec<(AccountId, AccountId, String)>,
    /// The role and the cosmetic of each that has either.
    pub profiles: Vec<(AccountId, i64, String)>,
}

/// `$1` is the world, `$2` the blob and `$3` the world's own row. The rest are the arrays.
///
/// PostgreSQL runs these as one statement, in which none sees another's changes. SQLite runs them in
/// order, so the one that lets go of characters is last. No two write the same row.
const WRITES: [&str; 8] = [
    "UPDATE worlds SET seen_at = NOW_S, data = $3 WHERE name = $1",
    "INSERT INTO layers (world, x, z, layer, data) \
     SELECT $1, x, z, layer, data FROM LAYER_ROWS WHERE length(data) > 0 \
     ON CONFLICT (world, x, z, layer) DO UPDATE SET data = excluded.data",
    "DELETE FROM layers WHERE (world, x, z, layer) IN \
     (SELECT $1, x, z, layer FROM LAYER_ROWS WHERE length(data) = 0)",
    "INSERT INTO places (account, world, data) \
     SELECT account, $1, place FROM CHARACTER_ROWS JOIN characters USING (account) \
     WHERE holder = $1 AND is_written = 1 \
     ON CONFLICT (account, world) DO UPDATE SET data = excluded.data",
    "INSERT INTO game_statistics (account, name, game, value) \
     SELECT account, name, game, total FROM STATISTIC_ROWS JOIN characters USING (account) \
     WHERE holder = $1 ON CONFLICT (account, name, game) DO UPDATE SET value = excluded.value",
    "INSERT INTO statistics (account, name, value) \
     SELECT account, name, total + (SELECT COALESCE(SUM(other.value), 0) FROM game_statistics other \
     WHERE other.account = batch.account AND other.name = batch.name \
     AND other.game <> characters.game) \
     FROM STATISTIC_ROWS JOIN characters USING (account) \
     WHERE holder = $1 ON CONFLICT (account, name) DO UPDATE SET value = excluded.value",
    "DELETE FROM seats WHERE (world, account) IN \
     (SELECT $1, account FROM CHARACTER_ROWS WHERE is_released = 1)",
    "UPDATE characters SET \
     data = CASE is_written WHEN 1 THEN saved ELSE characters.data END, \
     holder = CASE is_released WHEN 1 THEN '' ELSE holder END \
     FROM CHARACTER_ROWS WHERE characters.account = batch.account AND holder = $1",
];

/// The type of a column in an array's rows.
enum Column {
    Integer,
    Text,
    /// Two numbers: where in the blob they start, and how many they are.
    Bytes,
}

/// One of the JSON arrays, as a table.
struct Array {
    /// What `WRITES` calls it.
    name: &'static str,
    parameter: &'static str,
    columns: &'static [(&'static str, Column)],
}

const ARRAYS: [Array; 3] = {
    use Column::{Bytes, Integer, Text};
    [
        Array {
            name: "LAYER_ROWS",
            parameter: "$4",
            columns: &[("x", Integer), ("z", Integer), ("layer", Integer), ("data", Bytes)],
        },
        Array {
            name: "CHARACTER_ROWS",
            parameter: "$5",
            columns: &[
                ("account", Integer),
                ("is_written", Integer),
                ("is_released", Integer),
                ("saved", Bytes),
                ("place", Bytes),
            ],
        },
        Array {
            name: "STATISTIC_ROWS",
            parameter: "$6",
            columns: &[("account", Integer), ("name", Text), ("total", Integer)],
        },
    ]
};

impl Array {
    fn subquery(&self, is_sqlite: bool) -> String {
        let column = |(index, (name, column)): (usize, &(&str, Column))| match column {
            Column::Integer => format!("CAST(value->>{index} AS BIGINT) AS {name}"),
            Column::Text => format!("value->>{index} AS {name}"),
            Column::Bytes => format!(
                "substr($2, CAST(value->{index}->>0 AS INTEGER), \
                 CAST(value->{index}->>1 AS INTEGER)) AS {name}"
            ),
        };
        let columns = Vec::from_iter(self.columns.iter().enumerate().map(column)).join(", ");
        let rows = if is_sqlite {
            format!("json_each({})", self.parameter)
        } else {
            format!("jsonb_array_elements(CAST({} AS jsonb))", self.parameter)
        };
        format!("(SELECT {columns} FROM {rows}) AS batch")
    }
}

fn statements(is_sqlite: bool) -> Vec<String> {
    let mut writes = WRITES.map(str::to_owned);
    for array in &ARRAYS {
        let subquery = array.subquery(is_sqlite);
        writes = writes.map(|write| write.replace(array.name, &subquery));
    }
    if is_sqlite {
        return writes.into();
    }
    let parts =
        writes.iter().enumerate().map(|(index, write)| format!("write_{index} AS ({write})"));
    vec![format!("WITH {} SELECT 1", Vec::from_iter(parts).join(", "))]
}

impl Commit<'_> {
    /// The blob, and the text of each of `ARRAYS`.
    fn pack(&self) -> (Vec<u8>, [String; 3]) {
        // Never empty, because to SQLite any part of an empty blob is null.
        let mut blob = vec![0];
        let mut add = |bytes: &[u8]| {
            let part = json!([blob.len() + 1, bytes.len()]);
            blob.extend_from_slice(bytes);
            part
        };
        let mut layers = Vec::new();
        for &([x, z, layer], data) in &self.layers {
            layers.push(json!([x, z, layer, add(data)]));
        }
        // One row for each, in order, because a statement may change a row only once.
        let mut characters = BTreeMap::new();
        for account in &self.released {
            characters.insert(account.0, json!([account.0, 0, 1, add(&[]), add(&[])]));
        }
        for &(account, saved, place) in &self.characters {
            let is_released = u8::from(characters.get(&account.0).is_some_and(|row| row[2] == 1));
            characters
                .insert(account.0, json!([account.0, 1, is_released, add(saved), add(place)]));
        }
        let statistics = self.statistics.iter().map(|(id, name, total)| json!([id.0, name, total]));
        let arrays = [layers, characters.into_values().collect(), statistics.collect()];
        (blob, arrays.map(|rows| Value::Array(rows).to_string()))
    }
}

impl Database {
    /// Writes all of a commit, or none of it. A character that the world does not hold is skipped.
    pub async fn commit(&self, lease: &Lease, commit: &Commit<'_>) -> Result<Receipt, Error> {
        let (world, (blob, arrays)) = (&lease.world, commit.pack());
        let travel_s = (blob.len() + commit.relief.len()) / SLOWEST_BYTES_PER_S;
        let patience = PATIENCE + Duration::from_secs(travel_s as u64);
        let mut write = self.begin_under(lease, patience).await?;
        for (table, data) in [("reliefs", commit.relief), ("legends", commit.legend)] {
            if !data.is_empty() {
                let upsert = query(format!(
                    "INSERT INTO {table} (world, data) VALUES ($1, $2) \
                     ON CONFLICT (world) DO UPDATE SET data = excluded.data"
                ));
                upsert.bind(world).bind(data).execute(&mut write.transaction).await?;
            }
        }
        for statement in statements(self.writers.is_sqlite()) {
            let mut statement = query(statement).bind(world).bind(&blob).bind(commit.data);
            for array in &arrays {
                statement = statement.bind(array);
            }
            statement.execute(&mut write.transaction).await?;
        }
        let receipt = receipt(&mut write.transaction, world).await?;
        write.commit().await?;
        Ok(receipt)
    }
}

/// Four lists in one round trip. Evictions go by seats, because a deleted account has no character.
const RECEIPT: &str = "\
    SELECT 'eviction', id, standing * 2 + COALESCE(eviction, 0), '' \
    FROM seats JOIN accounts ON id = seats.account LEFT JOIN characters ON characters.account = id \
    WHERE world = $1 AND expires_at = $2 AND (standing <> 0 OR eviction <> 0) \
    UNION ALL SELECT 'summons', account, 0, summons FROM characters \
    WHERE holder = $1 AND summons <> '' \
    UNION ALL SELECT 'ally', own.id, other.id, other.name \
    FROM characters JOIN accounts own ON own.id = account \
    JOIN accounts other ON other.party = own.party AND other.id <> own.id \
    WHERE holder = $1 AND own.party <> 0 \
    UNION ALL SELECT 'profile', account, role, cosmetic FROM characters JOIN profiles USING (account) \
    WHERE holder = $1 AND (role <> 0 OR cosmetic <> '') \
    ORDER BY 2, 3";

async fn receipt(transaction: &mut Transaction, world: &str) -> Result<Receipt, Error> {
    let rows: Vec<(String, i64, i64, String)> =
        query(RECEIPT).bind(world).bind(ACTIVE).fetch_all(transaction).await?;
    let mut receipt = Receipt::default();
    for (list, account, number, text) in rows {
        let account = AccountId(account);
        match list.as_str() {
            "eviction" if number == 1 => receipt.evictions.push((account, Eviction::Wanted)),
            "eviction" => receipt.evictions.push((account, Eviction::Barred)),
            "summons" => receipt.summons.push((account, text)),
            "ally" => receipt.allies.push((account, AccountId(number), text)),
            _ => receipt.profiles.push((account, number, text)),
        }
    }
    Ok(receipt)
}
