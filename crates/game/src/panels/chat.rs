//! The latest lines of chat, and the line that is being typed. All of it is drawn as plain text.

use crate::hud::Canvas;
use crate::theme::ACCENT;
use bevy_egui::egui::{self, Align2, Color32, FontId, Key, TextEdit, vec2};
use ravelin::client::{MAX_CHAT_CHARS, News};
use std::collections::VecDeque;

const KEPT_LINES: usize = 10;
const SHOWN_S: f32 = 12.0;
const WIDTH: f32 = 300.0;

#[derive(Default)]
pub(super) struct Log {
    /// Each with whether a player said it, and its age.
    lines: VecDeque<(String, bool, f32)>,
    draft: String,
    was_open: bool,
}

impl Log {
    /// Returns the typed line once Enter is pressed.
    pub fn show(
        &mut self,
        canvas: &Canvas,
        news: &[News],
        is_open: bool,
        seconds: f32,
    ) -> Option<String> {
        for news in news {
            if let News::Chat(from, text) = news {
                let line = from.as_ref().map_or(text.clone(), |name| format!("{name}: {text}"));
                self.lines.push_front((line, from.is_some(), 0.0));
            }
        }
        self.lines.truncate(KEPT_LINES);
        let (font, mut at) =
            (FontId::proportional(12.0), canvas.at(Align2::LEFT_BOTTOM, 16.0, -236.0));
        let input_at = at + vec2(0.0, 4.0);
        self.lines.iter_mut().for_each(|it| it.2 += seconds);
        for (line, is_players, _) in self.lines.iter().filter(|it| is_open || it.2 < SHOWN_S) {
            let colour = if *is_players { Color32::WHITE } else { ACCENT };
            let galley = canvas.painter.layout(line.clone(), font.clone(), colour, WIDTH);
            at.y -= galley.size().y + 2.0;
            canvas.painter.rect_filled(
                egui::Rect::from_min_size(at, galley.size()).expand(1.0),
                2.0,
                Color32::from_black_alpha(140),
            );
            canvas.painter.galley(at, galley, colour);
        }
        // The key that opens it must not also be typed into it.
        if !(std::mem::replace(&mut self.was_open, is_open) && is_open) {
            self.draft.clear();
            return None;
        }
        let edit = TextEdit::singleline(&mut self.draft)
            .char_limit(MAX_CHAT_CHARS)
            .font(font)
            .hint_text("Say something");
        let edit = edit.text_color(Color32::WHITE).desired_width(WIDTH);
        let context = canvas.painter.ctx();
        egui::Area::new("chat".into())
            .fixed_pos(input_at)
            .show(context, |ui| ui.add(edit).request_focus());
        context.input(|it| it.key_pressed(Key::Enter)).then(|| std::mem::take(&mut self.draft))
    }
}
