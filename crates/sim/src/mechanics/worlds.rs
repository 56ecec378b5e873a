//! `[world]`: what a new world is made of, and whether it may be reset.

use crate::content::{Content, Fields, Section};
use crate::world::Generator;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ground {
    Rolling,
    Flat,
}

pub(crate) struct WorldRules {
    ground: Ground,
    generate: bool,
    disposable: bool,
}

impl Section for WorldRules {
    const NAME: &str = "world";

    fn read(fields: &mut Fields, _: &Content) -> Self {
        Self {
            ground: fields.optional("ground").unwrap_or(Ground::Rolling),
            generate: fields.optional("generate").unwrap_or(true),
            disposable: fields.optional("disposable").unwrap_or(false),
        }
    }
}

/// `[game]`.
pub(crate) struct GameRules {
    name: Option<String>,
    most_players: u16,
}

impl Section for GameRules {
    const NAME: &str = "game";

    fn read(fields: &mut Fields, _: &Content) -> Self {
        let name: Option<String> = fields.optional("name");
        // It names folders.
        let is_plain = |name: &str| {
            name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter))
        };
        if name
            .as_ref()
            .is_some_and(|name| !is_plain(name) || name.trim().is_empty() || name.len() > 40)
        {
            fields.fail("name", "must be up to 40 letters, digits, spaces and hyphens");
        }
        Self { name, most_players: fields.number_or("max_players", 1..=8000, u16::MAX) }
    }
}

impl Content {
    /// The name that its `[game]` table gives the game.
    #[doc(hidden)]
    pub fn game_name(&self) -> Option<&str> {
        self.section::<GameRules>().name.as_deref()
    }

    /// What a database and a hub know the game by. Each game has its own worlds and characters there.
    #[doc(hidden)]
    pub fn game_id(&self) -> String {
        self.game_name().unwrap_or("sandbox").to_lowercase()
    }

    /// The most people that one of the game's worlds takes, whatever its host allows.
    #[doc(hidden)]
    pub fn most_players(&self) -> u16 {
        self.section::<GameRules>().most_players
    }

    pub(crate) fn is_disposable(&self) -> bool {
        self.section::<WorldRules>().disposable
    }
}

impl Generator {
    /// What a new world has in place of this, when some content's `[world]` has had its say.
    #[doc(hidden)]
    pub fn under(self, content: &Content) -> Self {
        let &WorldRules { ground, generate, .. } = content.section();
        match (self, ground, generate) {
            (Self::Rolling { seed }, Ground::Rolling, false) => Self::BareRolling { seed },
            (Self::Island { seed }, Ground::Rolling, false) => Self::BareIsland { seed },
            (Self::Rolling { seed } | Self::Island { seed }, Ground::Flat, true) => {
                Self::Meadow { seed }
            }
            (Self::Rolling { .. } | Self::Island { .. }, Ground::Flat, false) => Self::Flat,
            (Self::Imported { .. }, _, false) => Self::BareImported,
            _ => self,
        }
    }
}
