//! Makes up the lines: what players do, what an operator does, and what goes wrong.

use crate::Lab;
use ravelin_client::Session;
use ravelin_sim::building::{CELL_M, Cell, Part, Slot};
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::movement::Body;
use ravelin_sim::screens::Widget;
use ravelin_sim::{Game, Realm, Rng};

const NAMES: [&str; 4] = ["ann", "bob", "cat", "dan"];
/// Nothing that happens here makes these or uses them up.
const TOKENS: [&str; 4] = ["barrel", "banner", "work_gloves", "chair"];
const SUPPLIES: [&str; 19] = [
    "glider 1",
    "frost_flask 3",
    "chest 1",
    "wood 300",
    "stone 200",
    "fibre 40",
    "assault_rifle 1",
    "rifle_round 120",
    "shotgun 1",
    "shell 30",
    "rocket_launcher 1",
    "rocket 8",
    "grenade 6",
    "bow 1",
    "arrow 30",
    "shovel 1",
    "hammer 1",
    "bandage 5",
    "sword 1",
];
const IN_HAND: [&str; 11] = [
    "glider",
    "frost_flask",
    "assault_rifle",
    "shotgun",
    "rocket_launcher",
    "grenade",
    "bow",
    "shovel",
    "hammer",
    "bandage",
    "sword",
];
const MONSTERS: [&str; 6] = ["boar", "wolf", "goblin", "archer", "brute", "shaman"];
const VEHICLES: [&str; 3] = ["buggy", "tank", "cart"];
const FACINGS: [&str; 4] = ["north", "east", "south", "west"];
const PATTERNS: [&[&str]; 3] = [
    &["XXX/X.X/X.X", "XXX/X.X/XXX", "XXX/X.X/...", ".../XXX/XXX", "..X/..X/..X", "XXX/XXX/XXX"],
    &["XX/X.", "XX/..", "X./.X", "X./..", "XX/XX"],
    &["2./1.", "23/1.", "23/14", "22/11"],
];

pub(super) struct ScenarioWriter {
    rng: Rng,
    /// Where the players meet: a corner of four chunks, outside the safe area or in a map's middle.
    arena: Vec2,
    /// The low corner of a sealed room there, which players dig under.
    room: Vec3,
    /// Whether its players join as browsers do.
    uses_webtransport: bool,
    /// A game with a map may reset its world, or take what players carry, so it keeps no tokens.
    has_map: bool,
}

impl ScenarioWriter {
    pub fn new(seed: u64, game: &Game) -> Self {
        let has_map = game.map().is_some();
        let mut rng = Rng::new(seed ^ 0xc4a0_5000);
        let mut corner = || (1 + rng.below(8)) as f32 * [64.0, -64.0][rng.below(2)];
        Self {
            arena: if has_map { Vec2::ZERO } else { Vec2::new(corner(), corner()) },
            has_map,
            room: Vec3::ZERO,
            rng,
            uses_webtransport: seed % 4 == 3,
        }
    }

    pub fn opening(&mut self, realm: &Realm) -> String {
        let mut text = self.sealed_room(realm);
        if self.uses_webtransport {
            text += "transport webtransport\n";
        }
        for name in NAMES {
            text += &format!("join {name} {}\n", self.near(self.arena, 8.0));
        }
        text += &format!(
            "ruin {} {}\nwait 1\n",
            self.pick(&["keep", "shrine", "homestead"]),
            self.near(self.arena, 20.0)
        );
        for name in NAMES {
            for token in TOKENS {
                text += &format!("give {name} {token} 3\n");
            }
        }
        text + "wait 2\nwatch " + &if self.has_map { String::new() } else { TOKENS.join(" ") }
    }

    /// An answer to the screen that a player has open, or now and then one of the game's own keys.
    fn answer_game(&mut self, session: &Session) -> Option<String> {
        if let Some((_, screen)) = session.screen() {
            let choice = screen.choices.get(self.rng.below(screen.choices.len() + 1));
            return Some(
                choice.map_or("close".to_owned(), |choice| format!("pick {}", choice.label)),
            );
        }
        let keys = session.widgets().filter(|(_, widget)| matches!(widget, Widget::Key { .. }));
        let keys = Vec::from_iter(keys.map(|(name, _)| name));
        (!keys.is_empty() && self.rng.chance(0.05)).then(|| format!("press {}", self.pick(&keys)))
    }

    /// A room with a floor and a roof, just above the ground, on a wall that reaches down into that.
    fn sealed_room(&mut self, realm: &Realm) -> String {
        let [x, z] = (self.arena + 12.0).to_array();
        let cell = Slot::cell_at(Vec3::new(x, realm.world().ground(x + 2.0, z + 2.0) + 2.0, z));
        self.room = cell.as_vec3() * CELL_M;
        let Cell { x, y, z } = cell;
        format!(
            "place wall {x} {} {} south\nplace floor {x} {y} {}\nfill {x} {y} {z} 1 1 1\nplace floor {x} {} {z}\n",
            y - 1,
            z + 1,
            z + 1,
            y + 1
        )
    }

    /// Several lines for one player, at one of the moments when rules are most easily dodged.
    fn mischief(&mut self, name: &str, feet: Vec3) -> String {
        let middle = Vec2::new(self.room.x, self.room.z) + 2.0;
        let under = self.near(middle, 1.5);
        let relog = format!("leave {name}");
        let here = self.near(Vec2::new(feet.x, feet.z), 0.5);
        match self.rng.below(6) {
            0 | 1 => format!(
                "crater {under} 4 {:.1}\nas {name} crouch\nwait 0.1\nteleport {name} {}\nwait 0.1\n{}",
                self.rng.between(0.3, 1.6),
                under.replace(' ', " -300 "),
                self.pick(&[&relog, "", ""])
            ),
            2 => format!(
                "{}\ncrater {here} 3 -{:.1}",
                self.pick(&[&relog, ""]),
                self.rng.between(0.3, 2.5)
            ),
            3 => format!("as {name} jump\nas {name} build floor\nwait 0.1\n{relog}"),
            4 => format!(
                "as {name} say /stuck\nprop crate {here}\nprop sandbags {here}\nprop crate {here}"
            ),
            _ => {
                let table = format!(
                    "as {name} put table {}\n",
                    here.replace(' ', &format!(" {:.1} ", feet.y))
                );
                format!("give {name} table 2\ngive {name} fibre 20\nwait 0.1\n{table}")
                    + &format!("as {name} drop fibre 1\n").repeat(12)
            }
        }
    }

    /// An effect, a push, or something to do with a vehicle.
    fn other_way_of_moving(&mut self, name: &str, body: &Body) -> String {
        let beside = self.near(Vec2::new(body.position.x, body.position.z), 3.0);
        let pedals = format!(
            "as {name} drive {} {:.1}",
            self.pick(&["1", "1", "-1"]),
            self.rng.between(-1.0, 1.0)
        );
        if body.drive().is_some() {
            let others =
                [format!("as {name} use"), format!("as {name} fire"), format!("leave {name}")];
            return others.get(self.rng.below(16)).cloned().unwrap_or(pedals);
        }
        match self.rng.below(6) {
            0 => format!(
                "effect {name} {} {}",
                self.pick(&["slow", "glide", "launched"]),
                self.rng.below(6)
            ),
            1 => format!(
                "push {name} {}",
                self.near(Vec2::ZERO, 25.0).replace(' ', self.pick(&[" 0 ", " 12 ", " -30 "]))
            ),
            2 => format!("prop {} {beside}", self.pick(&["launch_pad", "ladder"])),
            _ => {
                let (vehicle, degrees) = (self.pick(&VEHICLES), self.rng.below(360));
                format!(
                    "vehicle {vehicle} {beside} {degrees}\nas {name} stop\nwait 0.3\nas {name} look 0 60\nas {name} use\n{pedals}"
                )
            }
        }
    }

    /// A quarter of a second.
    pub fn round(&mut self, lab: &Lab) -> String {
        let mut lines = Vec::new();
        for name in NAMES {
            let Some(seat) = lab.seat(name) else { continue };
            if seat.client().ended().is_some() && self.rng.chance(0.3) {
                lines.push(format!("link {}\njoin {name}", self.link()));
            } else if let Some((_, character)) = lab.realm().named(name) {
                let feet = character.body.position;
                if let Some(answer) = seat.session().and_then(|session| self.answer_game(session)) {
                    lines.push(format!("as {name} {answer}"));
                }
                if seat.is_busy() {
                    if self.rng.chance(0.1) {
                        lines.push(format!("as {name} stop"));
                    }
                } else if self.rng.chance(0.8) {
                    for instruction in self.instructions(lab.realm(), feet).split(';') {
                        lines.push(format!("as {name} {instruction}"));
                    }
                }
                let is_astray = Vec2::new(feet.x, feet.z).distance(self.arena) > 40.0;
                if is_astray && self.rng.chance(0.2) {
                    lines.push(self.teleport(name, 8.0));
                }
                if self.rng.chance(0.3) {
                    lines.push(format!("give {name} {}", self.pick(&SUPPLIES)));
                }
                if self.rng.chance(0.03) {
                    lines.push(self.mischief(name, feet));
                }
                if self.rng.chance(0.06) || character.body.drive().is_some() && self.rng.chance(0.3)
                {
                    lines.push(self.other_way_of_moving(name, &character.body));
                }
                if self.rng.chance(0.08) {
                    lines.push(self.command(lab.realm(), name, feet));
                }
            }
            if self.rng.chance(0.025) {
                lines.push(self.fault(name));
            }
        }
        let is_store_failing = lab.store.is_away || lab.store.loses_answers;
        if is_store_failing && self.rng.chance(0.15) {
            lines.push("store back".to_owned());
        }
        lines.push("wait 0.25".to_owned());
        lines.join("\n")
    }

    /// Instructions, with a semicolon between them.
    fn instructions(&mut self, realm: &Realm, feet: Vec3) -> String {
        let here = Vec2::new(feet.x, feet.z);
        let token = self.pick(&TOKENS);
        let other = self.pick(&NAMES);
        let look = format!("look {} {}", self.rng.below(360), self.rng.below(100) as i32 - 70);
        let spot = self.near(here, 3.0);
        match self.rng.below(30) {
            0 | 1 => format!("move {}{}", self.near(Vec2::ZERO, 1.0), self.pick(&["", " sprint"])),
            2 => self
                .pick(&["move 0 0", "jump", "crouch", "stand", "sights", "sights off"])
                .to_owned(),
            3..=7 => format!("{look};build {}", self.pick(&["wall", "floor", "ramp", "pyramid"])),
            8 | 9 => self.piece_near(realm, feet).map_or("jump".to_owned(), |(piece, kind)| {
                format!("edit {piece} {}", self.pick(PATTERNS[kind]))
            }),
            10 => self
                .piece_near(realm, feet)
                .map_or("use".to_owned(), |(piece, _)| format!("repair {piece}")),
            11 | 12 => format!("{look};swing;swing"),
            13 | 14 => {
                format!("hold {};aim {};fire", self.pick(&IN_HAND), self.pick(&[other, "wolf"]))
            }
            15..=17 => format!(
                "hold {};{look};{}",
                self.pick(&IN_HAND),
                self.pick(&["fire", "fire", "alt", "reload"])
            ),
            18 | 19 => format!("{look};drop {token} {}", 1 + self.rng.below(2)),
            20 | 21 => "loot;loot".to_owned(),
            22 => format!(
                "put {} {}",
                self.pick(&[token, "chest"]),
                spot.replace(' ', &format!(" {:.1} ", feet.y))
            ),
            23 => {
                let items =
                    realm.scene().items().map(|(pos, item)| item.position(realm.world(), pos));
                let nearest =
                    items.min_by_key(|point| point.distance(feet) as u32).unwrap_or(feet) - feet;
                let yaw = nearest.x.atan2(-nearest.z).to_degrees();
                let pitch = (nearest.y - 1.3).atan2(nearest.x.hypot(nearest.z)).to_degrees();
                format!(
                    "look {yaw:.0} {pitch:.0};use;{}",
                    self.pick(&["stow banner", "stow chair", "swing"])
                )
            }
            24 => self
                .pick(&["plunder", "wear work_gloves", "gather wood 999", "say hello"])
                .to_owned(),
            25 => format!(
                "lay {} {spot} {}",
                self.pick(&["sandbags", "fence", "bed", "watchtower", "claim_marker"]),
                self.near(here, 6.0)
            ),
            26 => format!("craft {}", self.pick(&["club", "arrow", "bandage", "chest"])),
            27 => format!(
                "choose {};power {}",
                self.pick(&["knight", "ranger", "mystic"]),
                1 + self.rng.below(3)
            ),
            28 => format!("hold sword;lock {};attack", self.pick(&[other, "goblin"])),
            _ => format!(
                "move {};look {} 0;jump;build ramp;build floor",
                self.near(Vec2::ZERO, 1.0),
                self.rng.below(4) * 90
            ),
        }
    }

    fn command(&mut self, realm: &Realm, name: &str, feet: Vec3) -> String {
        let here = Vec2::new(feet.x, feet.z);
        let cell = Slot::cell_at(feet);
        let spot = self.near(here, 10.0);
        match self.rng.below(12) {
            0 | 1 => {
                format!("crater {spot} {} {}", 2 + self.rng.below(6), self.rng.below(9) as i32 - 3)
            }
            2 | 3 => format!(
                "blast {} 5 {}",
                spot.replace(' ', &format!(" {:.1} ", feet.y + 1.0)),
                50 + self.rng.below(600)
            ),
            4 => format!("spawn {} {spot}", self.pick(&MONSTERS)),
            5 => format!("fill {} {} {} 2 3 2", cell.x - 1, cell.y, cell.z - 1),
            6 => format!(
                "prop {} {spot}",
                self.pick(&["crate", "pillar", "archway", "sandbags", "bed"])
            ),
            7 => format!("hurt {name} {}", 1 + self.rng.below(200)),
            8 => format!("award {name} 2000"),
            9 => self.teleport(name, 600.0),
            _ => self
                .piece_near(realm, feet)
                .map_or(format!("party {name} ann"), |(piece, _)| format!("remove {piece}")),
        }
    }

    fn fault(&mut self, name: &str) -> String {
        let seconds = self.pick(&["0.1", "0.3", "1", "3", "12"]);
        match self.rng.below(16) {
            0..=3 => format!("as {name} link {}", self.link()),
            4 => format!("as {name} link 50 0 100"),
            5 => format!("as {name} duplicate {}", self.rng.below(60)),
            6 | 7 => format!("as {name} stall {seconds}"),
            8 => format!("as {name} cut {seconds}"),
            9 => format!("as {name} clock {}", self.pick(&["0.97", "1.03", "1.5"])),
            10 => format!("as {name} quit"),
            11 => format!("leave {name}"),
            12 => format!("twin {name}"),
            13 => "store away".to_owned(),
            14 => "store lying".to_owned(),
            _ => "crash".to_owned(),
        }
    }

    fn link(&mut self) -> String {
        let [rtt, jitter, loss] = [300, 120, 20].map(|limit| self.rng.below(limit));
        format!("{rtt} {jitter} {loss}{}", self.pick(&["", "", "", " 400"]))
    }

    fn teleport(&mut self, name: &str, spread_m: f32) -> String {
        format!("teleport {name} {}", self.near(self.arena, spread_m).replace(' ', " -300 "))
    }

    /// A piece in a command's words, and which of the lists of patterns suits it.
    fn piece_near(&mut self, realm: &Realm, feet: Vec3) -> Option<(String, usize)> {
        let mut slots = Vec::new();
        realm.scene().pieces_near(feet - 5.0, feet + 5.0, |slot, _| slots.push(slot));
        let Slot { cell, part } = *slots.get(self.rng.below(slots.len().max(1)))?;
        let (kind, facing, patterns) = match part {
            Part::NorthWall => ("wall", "north", 0),
            Part::WestWall => ("wall", "west", 0),
            Part::Floor => ("floor", "", 1),
            Part::Inside => ("ramp", self.pick(&FACINGS), 2),
        };
        Some((
            format!("{kind} {} {} {} {facing}", cell.x, cell.y, cell.z).trim_end().to_owned(),
            patterns,
        ))
    }

    /// `X Z`.
    fn near(&mut self, centre: Vec2, spread_m: f32) -> String {
        let [x, z] = centre.to_array().map(|middle| middle + self.rng.between(-spread_m, spread_m));
        format!("{x:.1} {z:.1}")
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.below(choices.len())]
    }
}
