//! The message handler, as a table of contents.

use super::{News, Session};
use crate::flights::Flights;
use ravelin_net::{Channel, Malformed, Notice, OwnState, decode, decode_update, take, widen};
use ravelin_sim::maps::MapNews;
use ravelin_sim::{InputNumber, Message, Refusal, Tick, Verdict};
use web_time::{Duration, Instant};

impl Session {
    pub(crate) fn receive(
        &mut self,
        now: Instant,
        channel: Channel,
        mut bytes: &[u8],
    ) -> Result<(), Malformed> {
        match channel {
            Channel::Datagram => return self.receive_update(now, bytes),
            Channel::Assets => return self.downloads.receive(bytes),
            Channel::Chunks => self.replica.receive_part(decode(bytes)?)?,
            Channel::Events => {
                while !bytes.is_empty() {
                    self.receive_notice(take(&mut bytes)?)?;
                }
            }
        }
        self.prediction.invalidate();
        Ok(())
    }

    fn receive_notice(&mut self, notice: Notice) -> Result<(), Malformed> {
        match notice {
            Notice::Welcome(_) => return Err(Malformed),
            Notice::Content(files) => {
                self.game.set_content(files.unpack()?).map_err(|_| Malformed)?;
                self.replica.restart(&self.game, self.replica.world.generator());
                self.editor.forget_content();
                self.prediction.forget_content();
                self.downloads.keep_those_of(self.game.content());
                self.flights = Flights::default();
                self.channelled = None;
                self.close();
            }
            Notice::Reset(generator) => {
                self.replica.restart(&self.game, generator);
                self.flights = Flights::default();
                self.emptied.clear();
                self.close();
            }
            Notice::Screen(screen) => self.display.receive_screen(screen)?,
            Notice::Widget { is_own, name, widget } => {
                self.display.receive_widget(is_own, &name, widget)?
            }
            Notice::Joined(id, name) => self.others.join(id, name),
            Notice::Dressed(id, Some(jacket)) => _ = self.jackets.insert(id, jacket),
            Notice::Dressed(id, None) => _ = self.jackets.remove(&id),
            Notice::Left(id) => {
                self.others.leave(id);
                self.others_state.remove(&id);
            }
            Notice::State(of, parcel) => self.receive_state(of, &parcel)?,
            Notice::Message(parcel) if parcel.id() == MapNews::ID => {
                self.receive_map_news(parcel.read().ok_or(Malformed)?)?
            }
            Notice::Message(parcel) => self.tell(News::Message(parcel)),
            Notice::Refused(refusal) => self.tell(News::Refused(refusal)),
            Notice::Container(container) => self.receive_container(container)?,
            Notice::Subscribed(pos, number, inline) => {
                self.replica.subscribe(pos, number, inline)?
            }
            Notice::Stale(pos) => self.replica.make_stale(pos),
            Notice::Unsubscribed(pos) => self.replica.unsubscribe(pos),
            Notice::Changed(pos, events, checksum) => self.replica.change(pos, events, checksum),
            Notice::Inventory(slots) => self.prediction.confirm_slots(&self.game, slots)?,
            Notice::Health(health, shield) => {
                self.prediction.health = health;
                self.prediction.shield = shield;
            }
            Notice::Progress(progress) => self.receive_progress(progress)?,
            Notice::Chat(from, text) => self.receive_chat(from, &text),
            Notice::Party(party) => {
                self.prediction.allies = party.iter().map(|ally| ally.player).collect();
                self.party = party;
            }
            Notice::Effect(effect) => self.receive_effect(effect)?,
            Notice::Tracer(tracer) => {
                self.receive_effect(tracer.launch(self.game.content()).ok_or(Malformed)?)?
            }
            Notice::Verdict(id, verdict) => {
                if let Verdict::Refused(refusal) = &verdict {
                    self.flights.withdraw(id);
                    self.tell(News::Refused(refusal.clone()));
                }
                self.prediction.judge(id, &verdict);
            }
            Notice::Own(own) => {
                for id in self.prediction.drop_unanswered(own.next_input) {
                    self.flights.withdraw(id);
                    self.tell(News::Refused(Refusal::Lost));
                }
                self.prediction.rebase(plausible(own)?);
            }
        }
        Ok(())
    }

    fn receive_update(&mut self, now: Instant, bytes: &[u8]) -> Result<(), Malformed> {
        let (header, sightings) = decode_update(bytes)?;
        let next = self.prediction.next_input();
        let tick = Tick(widen(header.tick, self.prediction.base_tick().0));
        let next_input = InputNumber(widen(header.next_input, next.0));
        self.counts.snapshots += 1;
        self.flights.rtt = Duration::from_millis(header.rtt_ms.into());
        self.others.observe(now, tick, usize::from(header.near), sightings);
        // An update that was overtaken would move the props back.
        if tick >= self.prediction.base_tick() {
            for &(id, pose) in &header.motions {
                self.replica.world.move_prop(id, pose);
            }
        }
        self.prediction.acknowledge(InputNumber(next_input.0 + u64::from(header.queued)));
        self.prediction.rebase(OwnState { tick, next_input, body: header.body });
        let newest = InputNumber(widen(header.newest_input, next.0));
        // Until it has had an input, the server's slack is of none.
        if let Some(clock) = &mut self.clock
            && self.counts.inputs > 0
        {
            clock.pairs_inputs = header.pairs_inputs;
            clock.report(newest, header.slack, next);
        }
        Ok(())
    }
}

/// Counters far below overflow, and a body that the rules could have produced.
pub(super) fn plausible(own: OwnState) -> Result<OwnState, Malformed> {
    // Interpolation holds ticks in an `f64`, which is exact up to here.
    const MAX_COUNTER: u64 = 1 << 52;
    let counters_fit = own.tick.0 < MAX_COUNTER && own.next_input.0 < MAX_COUNTER;
    if counters_fit && own.body.is_plausible() { Ok(own) } else { Err(Malformed) }
}
