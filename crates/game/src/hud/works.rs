//! The cost of the work in hand, the health of the one under the crosshair, and whose land this is.

use crate::ui::{ACCENT, Canvas};
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::{Session, Tools, View};
use ravelin::sim::movement::Hand;

const MOST_LISTED: usize = 12;
const ROW: f32 = 19.0;

/// While a work's plan is in hand, the works around that in the order of its key.
pub(super) fn list(canvas: &Canvas, session: &Session, tools: &Tools) {
    let Hand::Work(held) = tools.hand() else { return };
    let works =
        Vec::from_iter(session.game().content().props().filter(|(_, prop)| prop.work.is_some()));
    let place = works.iter().position(|&(kind, _)| kind == held).unwrap_or(0);
    let page = works.chunks(MOST_LISTED).nth(place / MOST_LISTED).unwrap_or_default();
    for (row, &(kind, prop)) in page.iter().enumerate() {
        let top = -150.0 - ROW * (page.len() - row) as f32;
        let rect = canvas.rect(Align2::CENTER_BOTTOM, [150.0, top], [130.0, ROW - 2.0]);
        canvas.plate(rect, kind == held);
        let mut cost = prop.work.iter().flat_map(|work| &work.cost);
        let affords = cost.all(|&(item, count)| session.inventory().count(item) >= count.into());
        let colour = if affords { Color32::WHITE } else { crate::ui::DIM };
        canvas.text(
            rect.left_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &prop.name,
            11.0,
            colour,
        );
    }
}

pub(super) fn target(canvas: &Canvas, session: &Session, tools: &Tools, view: View) {
    let content = session.game().content();
    let markers = session
        .scene()
        .world()
        .markers_within(session.body().position, content.land_rules().claim_m);
    if let Some(marker) = markers.first() {
        let ally = session.party().iter().find(|ally| ally.player == marker.owner);
        let text = match ally {
            _ if marker.owner == session.player() => "Your claim".to_owned(),
            Some(ally) => format!("{}'s claim", ally.name),
            None => "Someone else's claim".to_owned(),
        };
        canvas.under_crosshair(140.0, &text, Color32::WHITE);
    }
    if let Some(lay) = tools.laying(session, view) {
        let kind = &content[lay.kind];
        let sites = session.sites(&lay);
        let count = sites.iter().filter(|site| site.refusal.is_none()).count().max(1);
        let costs = kind.work.iter().flat_map(|work| &work.cost);
        let costs = costs.map(|&(item, each)| {
            format!(" · {} {}", usize::from(each) * count, content[item].name.to_lowercase())
        });
        canvas.under_crosshair(
            110.0,
            &format!("{} × {count}{}", kind.name, costs.collect::<String>()),
            Color32::WHITE,
        );
        let refusal = sites.iter().find_map(|site| site.refusal.as_ref());
        if let Some(refusal) = refusal {
            canvas.under_crosshair(124.0, &refusal.to_string(), ACCENT);
        }
    } else if let Some(placed) = session.scene().pick_work(view.ray()) {
        let kind = &content[placed.prop.kind];
        let full = kind.work.as_ref().map_or(1, |work| work.health);
        canvas.health(&kind.name, full.saturating_sub(placed.prop.damage), full);
    }
}
