//! Chat: one line at a time, to everyone in the world, as plain text. One that starts with `/p` goes
//! to its speaker's allies alone. Any other with a `/` is a command, whose sender gets the answer.

use crate::console::Outcome;
use crate::roster::Roster;
use crate::session::Session;
use crate::sessions::Sessions;
use ravelin_net::{MAX_CHAT_CHARS, Notice, Peer, plain_text};
use ravelin_sim::{CharacterId, Name, PlayerId, Realm};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};

const KEPT_LINES: usize = 100;
const MOST_ANSWER_LINES: usize = 50;
/// The game's window keeps this many lines of chat, so the start of a longer answer would be lost.
const WINDOW_LINES: usize = 10;
/// As long as the `/p ` that it replaces, so that the line still fits.
const PARTY_MARK: &str = "[p]";
const SEPARATOR: &str = "; ";

/// A command that a player has typed into chat.
pub(crate) struct TypedCommand {
    pub player: PlayerId,
    pub name: Name,
    /// Without its `/`.
    pub line: String,
}

struct CommandAnswer {
    peer: Peer,
    text: String,
}

pub(crate) struct Chat {
    /// The latest lines: each one's number, its speaker unless that is the server, and its text.
    history: VecDeque<(u64, Option<Name>, String)>,
    /// The lines for parties that have come since the last tick, each with those who get it.
    party_lines: Vec<(Vec<CharacterId>, Notice)>,
    /// A channel, because a command may be answered from another thread.
    answer_sender: Sender<CommandAnswer>,
    answers: Receiver<CommandAnswer>,
}

impl Chat {
    pub fn new() -> Self {
        let (answer_sender, answers) = mpsc::channel();
        Self { history: VecDeque::new(), party_lines: Vec::new(), answer_sender, answers }
    }

    pub fn history(&self) -> impl Iterator<Item = &(u64, Option<Name>, String)> {
        self.history.iter()
    }

    /// Says a line to everyone, as the server.
    pub fn announce(&mut self, text: &str, roster: &mut Roster) -> Result<(), String> {
        check_length(text)?;
        self.broadcast(None, plain_text(text), roster);
        Ok(())
    }

    /// Takes a player's line. A command is returned, for the caller to run.
    pub fn receive(
        &mut self,
        text: &str,
        session: &mut Session,
        realm: &Realm,
        roster: &mut Roster,
    ) -> Option<TypedCommand> {
        let text = plain_text(text);
        if text.is_empty() {
            return None;
        }
        let refusal = match check_length(&text) {
            Err(too_long) => Some(too_long),
            Ok(()) if session.chat_limit.try_speak(realm.now()) => None,
            Ok(()) => Some("You are talking too fast, so that was not sent".to_owned()),
        };
        if let Some(refusal) = refusal {
            if session.chat_limit.should_explain_refusal() {
                session.tell(&Notice::Chat(None, refusal));
            }
            return None;
        }
        let speaker = realm.character(session.character)?;
        let name = speaker.name.clone();
        let has_own_p = || realm.running_game().commands().any(|(name, ..)| name == "p");
        if let Some(line) = text.strip_prefix("/p ").filter(|_| !has_own_p()) {
            tracing::info!("<{name}> to their party: {line}");
            let party = speaker.allies.iter().filter_map(|&ally| roster.character_of(ally));
            let notice = Notice::Chat(Some(name), format!("{PARTY_MARK}{line}"));
            self.party_lines.push((party.chain([session.character]).collect(), notice));
            return None;
        } else if let Some(line) = text.strip_prefix('/') {
            return Some(TypedCommand { player: speaker.player, name, line: line.to_owned() });
        }
        self.broadcast(Some(name), text, roster);
        None
    }

    /// What sends a command's answer to the connection that typed it.
    pub fn reply_to(&self, peer: Peer) -> impl FnOnce(Outcome) + Send + use<> {
        let sender = self.answer_sender.clone();
        move |outcome| {
            let (Ok(text) | Err(text)) = outcome;
            // It fails only if the server has gone, and its connections with it.
            let _ = sender.send(CommandAnswer { peer, text });
        }
    }

    /// Sends the answers and the parties' lines that have come since the last tick.
    pub fn deliver(&mut self, sessions: &mut Sessions) {
        for (party, notice) in self.party_lines.drain(..) {
            for (_, session) in
                sessions.iter_mut().filter(|(_, session)| party.contains(&session.character))
            {
                session.tell(&notice);
            }
        }
        for CommandAnswer { peer, text } in self.answers.try_iter() {
            let Some(session) = sessions.get_mut(peer) else { continue };
            for line in chat_lines(&text) {
                session.tell(&Notice::Chat(None, line));
            }
        }
    }

    fn broadcast(&mut self, speaker: Option<Name>, text: String, roster: &mut Roster) {
        tracing::info!("<{}> {text}", speaker.as_ref().map_or("[server]", Name::as_str));
        self.remember(speaker.clone(), text.clone());
        roster.broadcast(&Notice::Chat(speaker, text));
    }

    /// Adds a line to the history, which only the dashboard shows.
    pub fn remember(&mut self, speaker: Option<Name>, text: String) {
        let number = self.history.back().map_or(0, |(latest, ..)| latest + 1);
        if self.history.len() == KEPT_LINES {
            self.history.pop_front();
        }
        self.history.push_back((number, speaker, text));
    }
}

fn check_length(text: &str) -> Result<(), String> {
    if text.chars().count() > MAX_CHAT_CHARS {
        return Err(format!("A line is limited to {MAX_CHAT_CHARS} characters"));
    }
    Ok(())
}

/// Breaks a command's answer into lines that fit chat.
fn chat_lines(answer: &str) -> Vec<String> {
    let shares_lines = answer.lines().count() > WINDOW_LINES;
    let mut lines: Vec<String> = Vec::new();
    for line in answer.lines() {
        let letters = Vec::from_iter(line.chars());
        if shares_lines
            && let Some(last) = lines.last_mut()
            && last.chars().count() + SEPARATOR.len() + letters.len() <= MAX_CHAT_CHARS
        {
            last.extend([SEPARATOR, line]);
        } else {
            lines.extend(letters.chunks(MAX_CHAT_CHARS).map(String::from_iter));
        }
    }
    if lines.len() > MOST_ANSWER_LINES {
        lines.truncate(MOST_ANSWER_LINES - 1);
        lines.push("The rest is too long for chat".to_owned());
    }
    lines
}
