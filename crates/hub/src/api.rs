//! What a game's own routes are made of. The hub's own are described at `/v1/openapi.json`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;

/// A request. A `GET` has no body, and a `POST` has itself as JSON.
pub trait Call: Serialize + DeserializeOwned + ToSchema + Send + 'static {
    /// `GET` or `POST`.
    const METHOD: &str;
    /// Its route.
    const PATH: &str;
    /// Whether it needs an access token, as `Authorization: Bearer`.
    const PRIVATE: bool;
    /// One line on what it does.
    const SUMMARY: &str;
    /// What comes back.
    type Reply: Serialize + DeserializeOwned + ToSchema + Send;
}

macro_rules! calls {
    ($(#[doc = $summary:literal] $method:ident $path:literal $private:literal $name:ident { $($fields:tt)* } -> $reply:ty;)*) => {$(
        #[doc = $summary]
        #[derive(Clone, Serialize, Deserialize, ToSchema)]
        pub struct $name { $($fields)* }

        impl Call for $name {
            const METHOD: &str = stringify!($method);
            const PATH: &str = $path;
            const PRIVATE: bool = $private;
            const SUMMARY: &str = $summary;
            type Reply = $reply;
        }
    )*};
}

calls! {
    /// Says what signing up here needs.
    GET "/v1/hub" false Describe {} -> Description;
    /// Makes an account, and logs in.
    POST "/v1/signup" false SignUp {
        /// 3 to 20 letters, digits, `-` or `_`, and unique whatever their case.
        pub name: String,
        /// At most 1,024 characters.
        pub password: String,
        /// From the invite. An open hub needs none.
        #[serde(default)]
        pub secret: String,
    } -> Login;
    /// Logs in.
    POST "/v1/login" false LogIn {
        /// In any case.
        pub name: String,
        /// The account's password.
        pub password: String,
    } -> Login;
    /// Trades a refresh token for new tokens. The old ones end.
    POST "/v1/refresh" false Refresh {
        /// From the last login or refresh.
        pub refresh_token: String,
    } -> Login;
    /// Ends this login.
    POST "/v1/logout" true LogOut {} -> Done;
    /// Changes the password, ends every login, and starts a new one.
    POST "/v1/account/password" true ChangePassword {
        /// The one that it has.
        pub password: String,
        /// The one that it gets.
        pub new_password: String,
    } -> Login;
    /// Deletes the account and its character for good. What it built stays.
    POST "/v1/account/delete" true DeleteAccount {
        /// The account's password.
        pub password: String,
    } -> Done;
    /// Lists the running servers, and then the worlds that start when a seat is asked for.
    GET "/v1/servers" true ListServers {} -> Servers;
    /// Reserves seats for the account's whole party, and gives the ticket for its own.
    POST "/v1/seats" true ReserveSeat {
        /// A name from the list of servers.
        pub server: String,
    } -> Reservation;
    /// Finds a server with room for the account's party, or starts one, and holds their seats.
    POST "/v1/quick-play" true QuickPlay {
        /// The network protocol that the client speaks. Without it, worlds of protocol 1 come
        /// first, because its clients do not say, and then those of the hub's own.
        #[serde(default)]
        pub protocol: Option<u32>,
        /// One of the `games` on the list of servers. Without it, any world where the party is
        /// comes first, and then those of the hub's own game.
        #[serde(default)]
        pub game: Option<String>,
        /// Whether the worlds in which the account and its party are playing send them there.
        #[serde(default)]
        pub brings_party: bool,
    } -> Found;
    /// Shows the account's statistics, entitlements and cosmetics.
    GET "/v1/profile" true ShowProfile {} -> Profile;
    /// Puts a cosmetic on.
    POST "/v1/profile/wear" true Wear {
        /// Its id, or empty for none.
        pub cosmetic: String,
    } -> Profile;
    /// Lists the 100 who lead in a statistic.
    POST "/v1/leaderboard" true ShowLeaders {
        /// Such as `kills`, `deaths`, `monsters` or `built`.
        pub statistic: String,
    } -> Leaders;
    /// Shows the account's party and its invitations.
    GET "/v1/party" true ShowParty {} -> Party;
    /// Invites a player to the account's party.
    POST "/v1/party/invite" true InviteToParty {
        /// Who is invited.
        pub name: String,
    } -> Party;
    /// Accepts an invitation, and leaves any other party.
    POST "/v1/party/accept" true AcceptInvitation {
        /// Who sent it.
        pub name: String,
    } -> Party;
    /// Leaves the party.
    POST "/v1/party/leave" true LeaveParty {} -> Party;
}

impl Default for QuickPlay {
    /// For a client of this version.
    fn default() -> Self {
        Self { protocol: Some(ravelin_net::PROTOCOL_VERSION), game: None, brings_party: false }
    }
}

/// What signing up needs.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Description {
    /// Whether it needs the invite's secret.
    pub needs_secret: bool,
    /// The fewest characters in a password.
    pub min_password_chars: u16,
}

/// The tokens of one login.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Login {
    /// The account's name, as it was first written.
    pub name: String,
    /// For private routes.
    pub access_token: String,
    /// How long that lasts.
    pub expires_in_s: u32,
    /// Good for one refresh.
    pub refresh_token: String,
}

/// A reply that has nothing to say.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Done {}

/// The servers that a seat can be asked for on.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Servers {
    /// Those that are running first, and then in order of name.
    pub servers: Vec<Listing>,
    /// The ids of the games that quick play can be asked for, in order.
    #[serde(default)]
    pub games: Vec<String>,
}

/// One world's server.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Listing {
    /// Its world's name.
    pub name: String,
    /// Its UDP address. Empty for the hub's own host and port number.
    pub address: String,
    /// How many play there.
    pub players: u32,
    /// The most that can.
    pub capacity: u32,
    /// Whether it is not running, and has no address until asking for a seat has started it.
    #[serde(default)]
    pub stopped: bool,
    /// The id of its game: that game's name in small letters, or `sandbox`.
    #[serde(default)]
    pub game: String,
}

/// A seat. Bytes are in base64url without padding.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Reservation {
    /// As in the list of servers.
    pub address: String,
    /// Good once, for this boot of that server.
    pub ticket: String,
    /// The SHA-256 of that server's certificate.
    pub fingerprint: String,
    /// Those of the certificates that it may show over WebTransport, for `serverCertificateHashes`.
    #[serde(default)]
    pub browser_fingerprints: Vec<String>,
    /// How long the seat and the ticket last.
    pub expires_in_s: u32,
}

/// Where quick play has found room.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Found {
    /// The server to reserve a seat on.
    pub server: String,
}

/// What an account has earned and been given, in all worlds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Profile {
    /// One that is missing is 0.
    pub statistics: BTreeMap<String, u64>,
    /// What has been granted, and the cosmetics that its statistics unlock.
    pub entitlements: Vec<String>,
    /// Every cosmetic that there is.
    pub cosmetics: Vec<Cosmetic>,
    /// The id of the one that it wears, or empty.
    pub wearing: String,
}

/// A colour for a player's jacket.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Cosmetic {
    /// Also the name of the entitlement to it.
    pub id: String,
    /// For players.
    pub name: String,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Absent if it can only be granted.
    pub unlock: Option<Unlock>,
}

/// What unlocks a cosmetic.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Unlock {
    /// Which statistic.
    pub statistic: String,
    /// The value at which it does.
    pub value: u64,
}

/// Those who lead in a statistic.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Leaders {
    /// Best first.
    pub leaders: Vec<Leader>,
}

/// One of those who lead.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Leader {
    /// Their name.
    pub name: String,
    /// Their statistic's value.
    pub value: u64,
}

/// Another player.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Player {
    /// Their name.
    pub name: String,
}

/// An account's party.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Party {
    /// The other members.
    pub members: Vec<Player>,
    /// Those who have invited it to theirs.
    pub invited_by: Vec<Player>,
}

/// The body of every reply whose status is not 200.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Problem {
    /// For programs, such as `name_taken`, `throttled` or `full`.
    pub code: String,
    /// For people.
    pub message: String,
}

impl Problem {
    /// A reason for a game's own route to say no.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}
