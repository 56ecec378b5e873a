//! The latest lines of chat, and the line that is being typed. All of it is drawn as plain text.

use crate::ui::{ACCENT, Canvas, in_screen_order};
use bevy_egui::egui::{self, Align2, Color32, FontId, Key, TextEdit, vec2};
use ravelin::client::{MAX_CHAT_CHARS, News};
use std::collections::VecDeque;

const KEPT_LINES: usize = 10;
const SHOWN_S: f32 = 12.0;
const WIDTH: f32 = 300.0;
const FONT_SIZE: f32 = 12.0;

struct Line {
    text: String,
    /// Otherwise the server said it.
    is_from_player: bool,
    age_s: f32,
}

#[derive(Default)]
pub(super) struct ChatPanel {
    /// Newest first.
    lines: VecDeque<Line>,
    draft: String,
    was_open: bool,
}

impl ChatPanel {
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
                let text = from.as_ref().map_or(text.clone(), |name| format!("{name}: {text}"));
                self.lines.push_front(Line { text, is_from_player: from.is_some(), age_s: 0.0 });
            }
        }
        self.lines.truncate(KEPT_LINES);
        let font = FontId::proportional(FONT_SIZE);
        let mut at = canvas.at(Align2::LEFT_BOTTOM, 16.0, -236.0);
        let input_at = at + vec2(0.0, 4.0);
        for line in &mut self.lines {
            line.age_s += seconds;
        }
        for line in self.lines.iter().filter(|line| is_open || line.age_s < SHOWN_S) {
            let colour = if line.is_from_player { Color32::WHITE } else { ACCENT };
            let text = in_screen_order(&line.text, |row| canvas.width(row, FONT_SIZE) < WIDTH);
            let galley = canvas.painter.layout(text, font.clone(), colour, WIDTH);
            at.y -= galley.size().y + 2.0;
            canvas.painter.rect_filled(
                egui::Rect::from_min_size(at, galley.size()).expand(1.0),
                2.0,
                Color32::from_black_alpha(140),
            );
            canvas.painter.galley(at, galley, colour);
        }
        // The key that opens it must not also be typed into it.
        let was_open = std::mem::replace(&mut self.was_open, is_open);
        if !is_open || !was_open {
            self.draft.clear();
            return None;
        }
        let edit = TextEdit::singleline(&mut self.draft)
            .char_limit(MAX_CHAT_CHARS)
            .font(font)
            .hint_text("Say something. /p first says it to your party");
        let edit = edit.text_color(Color32::WHITE).desired_width(WIDTH);
        let context = canvas.painter.ctx();
        egui::Area::new("chat".into())
            .fixed_pos(input_at)
            .show(context, |ui| ui.add(edit).request_focus());
        context
            .input(|input| input.key_pressed(Key::Enter))
            .then(|| std::mem::take(&mut self.draft))
    }
}
