//! The HUD and the screen, laid out for a picture of some size.

use super::{Align, Draw, WHITE};
use crate::sim::{HudItem, Screen, World};
use crate::vocabulary::{Corner, scalar};
use crate::{Color, Name, Rect, Shape, Vec2};

/// Lines of text down a picture, and the fewest pixels that one has.
const LINES: f64 = 28.0;
const SMALLEST_LINE: f64 = 10.0;
/// The width that a letter is given, in heights. Hosts bring their own fonts, so lines are broken by count.
const LETTER: f64 = 0.56;
/// In lines: the length of a bar at a side and in the middle, and the widest text of a screen.
const BARS: [f64; 2] = [8.0, 16.0];
const COLUMN: f64 = 30.0;

const BACK: Color = [20, 16, 24, 220];
const BAR: Color = [222, 72, 72, 255];
const VEIL: Color = [12, 10, 18, 205];
const BUTTON: Color = [70, 64, 96, 255];
const TITLE: Color = [245, 205, 90, 255];

/// What lies over a [`Scene`](crate::Scene), in pixels from the picture's top left corner.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overlay {
    /// Back to front: boxes, and text in single lines.
    pub draws: Vec<Draw>,
    /// The choices of the screen that shows, which are among the `draws` already.
    pub buttons: Vec<Button>,
}

/// Where one of a [`Screen`]'s choices is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Button {
    /// What a click on it should [choose](crate::Action::Choose).
    pub choice: Name,
    /// Its box.
    pub rect: Rect,
}

impl Overlay {
    pub(crate) fn of(world: &World, size: Vec2) -> Self {
        let mut overlay = Self::default();
        if !(size.x > 0.0 && size.y > 0.0 && size.length().is_finite()) {
            return overlay;
        }
        let line = (size.y.min(size.x * 0.75) / LINES).max(SMALLEST_LINE);
        overlay.add_hud(world.hud(), size, line);
        if let Some(screen) = world.screen() {
            overlay.add_screen(screen, size, line);
        }
        overlay
    }

    fn add_hud(&mut self, items: &[(Name, HudItem)], size: Vec2, line: f64) {
        let (margin, pitch) = (0.6 * line, 1.35 * line);
        let room = size - Vec2::splat(2.0 * margin);
        let items =
            Vec::from_iter(items.iter().map(|(_, item)| (item, wrapped(&words(item), room.x / line))));
        let height = |lines: &[String]| lines.len().max(1) as f64 * pitch;
        // The height of each of the nine stacks, and how much of it is filled.
        let mut stacks = [[(0.0, 0.0); 3]; 3];
        for (item, lines) in &items {
            if let Corner::Stack(column @ ..3, row @ ..3) = item.at {
                stacks[usize::from(column)][usize::from(row)].0 += height(lines);
            }
        }
        for (item, lines) in &items {
            let (shares, top) = match item.at {
                Corner::At(shares) => (shares, margin + (room.y - height(lines)) * shares.y),
                Corner::Stack(column, row) => {
                    let (whole, filled) = &mut stacks[usize::from(column % 3)][usize::from(row % 3)];
                    let shares = Vec2::new(column.into(), row.into()) / 2.0;
                    *filled += height(lines);
                    (shares, margin + (room.y - *whole) * shares.y + *filled - height(lines))
                }
            };
            let (mut x, mut color) = (margin + room.x * shares.x, item.color.unwrap_or(WHITE));
            let mut align = [Align::Left, Align::Centre, Align::Right][(shares.x * 2.0).round() as usize % 3];
            if let Some(max) = item.max {
                let longest = lines.iter().map(|words| width(words) + 1.0).fold(0.0, f64::max);
                let length = (BARS[usize::from(align == Align::Centre)].max(longest) * line).min(room.x);
                let min = Vec2::new(margin + (room.x - length) * shares.x, top + 0.06 * line);
                let back = Rect { min, max: min + Vec2::new(length, height(lines) - 0.12 * line) };
                let mut fill = back.grown(-0.12 * line);
                let share = if max > 0.0 { (item.value.unwrap_or(0.0) / max).clamp(0.0, 1.0) } else { 0.0 };
                fill.max.x = fill.min.x + fill.size().x * share;
                self.fill(back, BACK);
                if share > 0.0 {
                    self.fill(fill, item.color.unwrap_or(BAR));
                }
                (x, align, color) = (back.centre().x, Align::Centre, WHITE);
            }
            for (nth, words) in lines.iter().enumerate() {
                self.write(words, Vec2::new(x, top + (nth as f64 + 0.5) * pitch), line, color, align);
            }
        }
    }

    fn add_screen(&mut self, screen: &Screen, size: Vec2, usual: f64) {
        self.fill(Rect { min: Vec2::ZERO, max: size }, VEIL);
        let widest = screen.choices.iter().map(|choice| width(choice) + 2.0).fold(BARS[0], f64::max);
        // A screen that is too long for the picture is set smaller, as its choices must be within reach.
        let mut line = usual.min(0.9 * size.x / widest);
        let (title, text, height) = loop {
            let column = (0.9 * size.x).min(COLUMN * usual) / line;
            let (title, text) = (wrapped(&screen.title, column / 2.0), wrapped(&screen.text, column));
            let gaps = usize::from(!title.is_empty()) + usize::from(!text.is_empty());
            let height = 2.4 * title.len() as f64
                + 1.3 * text.len() as f64
                + 0.8 * gaps as f64
                + 2.1 * screen.choices.len() as f64;
            if height * line <= 0.94 * size.y {
                break (title, text, height * line);
            }
            line *= 0.9;
        };
        let mut top = (size.y - height) / 2.0;
        let mut next = |lines: f64| {
            top += lines * line;
            Vec2::new(size.x / 2.0, top - lines * line / 2.0)
        };
        for (lines, pitch, height, color) in [(title, 2.4, 2.0, TITLE), (text, 1.3, 1.0, WHITE)] {
            lines
                .iter()
                .for_each(|words| self.write(words, next(pitch), height * line, color, Align::Centre));
            next(if lines.is_empty() { 0.0 } else { 0.8 });
        }
        for choice in &screen.choices {
            let rect = Rect::centred(next(2.1), [widest * line, 1.7 * line]);
            self.fill(rect, BUTTON);
            self.write(choice, rect.centre(), line, WHITE, Align::Centre);
            self.buttons.push(Button { choice: choice.clone(), rect });
        }
    }

    fn fill(&mut self, rect: Rect, color: Color) {
        self.draws.push(Draw::Shape { shape: Shape::Box(rect.size()), at: rect.centre(), color });
    }

    fn write(&mut self, words: &str, at: Vec2, height: f64, color: Color, align: Align) {
        let text = words.replace(char::is_control, " ").into();
        self.draws.extend((!words.is_empty()).then_some(Draw::Text { text, at, height, color, align }));
    }
}

/// A bar shows its value by its length, and a label after its text.
fn words(item: &HudItem) -> String {
    let value = item.value.filter(|_| item.max.is_none()).map(scalar::format_number);
    Vec::from_iter(item.text.as_deref().into_iter().chain(value.as_deref())).join(" ")
}

/// In heights.
fn width(words: &str) -> f64 {
    words.chars().count() as f64 * LETTER
}

/// In lines no wider than so many heights, broken at spaces where there are any.
fn wrapped(text: &str, most: f64) -> Vec<String> {
    let (letters, mut lines) = (((most / LETTER) as usize).max(1), Vec::new());
    for mut rest in text.lines() {
        while let Some((end, over)) = rest.char_indices().nth(letters) {
            let space = rest[..end + over.len_utf8()].rfind(' ').filter(|&at| at > 0);
            lines.push(rest[..space.unwrap_or(end)].into());
            rest = &rest[space.map_or(end, |at| at + 1)..];
        }
        lines.push(rest.into());
    }
    lines
}
