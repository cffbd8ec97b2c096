//! The horizontal axis: grid lines, the names of the ticks that have room, and the label.

use super::{
    axis::{Scale, Tick},
    canvas::{Anchor, Canvas, FAINT, INK, LINE, MARGIN, MUTED, SMALL_TEXT, TEXT},
    fonts::{in_lines, shortened, text_width, widest},
};

/// The room that an upright name takes along the axis.
const UPRIGHT_PITCH: f64 = SMALL_TEXT + 3.0;

/// A tick's name, centred at `x`.
#[derive(Clone, Copy)]
struct Name<'a> {
    tick: &'a Tick,
    x: f64,
    half_width: f64,
}

/// Adds each candidate that overlaps no name that is already there.
fn fill<'a>(names: &mut Vec<Name<'a>>, candidates: impl Iterator<Item = Name<'a>>) {
    for new in candidates {
        if names.iter().all(|old| (old.x - new.x).abs() >= old.half_width + new.half_width) {
            names.push(new);
        }
    }
}

/// Grid lines go from `top` down to the canvas's bottom, and the rest below that.
pub(crate) fn draw(canvas: &mut Canvas, scale: &Scale, [left, right]: [f64; 2], top: f64) {
    let (base, width) = (canvas.bottom, canvas.width);
    let place = |tick: &Tick| left + scale.share(tick.value) * (right - left);
    let (marked, plain): (Vec<&Tick>, Vec<&Tick>) = scale.ticks.iter().partition(|it| it.is_marked);
    let level = |tick| {
        let (x, half_width) = (place(tick), text_width(&tick.name, TEXT) / 2.0 + 9.0);
        Name { tick, x: x.min(width - half_width).max(half_width), half_width }
    };
    let mut names = Vec::new();
    fill(&mut names, marked.iter().chain(&plain).copied().map(level));
    let is_level = !scale.is_of_names || names.len() == scale.ticks.len();
    let has_room = is_level || UPRIGHT_PITCH * marked.len() as f64 <= right - left;
    if !is_level {
        let is_dense = UPRIGHT_PITCH * scale.ticks.len() as f64 > right - left;
        let half_width = UPRIGHT_PITCH * if is_dense { 1.0 } else { 0.5 };
        let upright = |tick| Name { tick, x: place(tick), half_width };
        names = marked.iter().copied().map(upright).collect();
        if has_room {
            spread(&mut names, right);
        } else {
            names.clear();
        }
        fill(
            &mut names,
            scale.ticks.iter().map(upright).filter(|it| !(has_room && it.tick.is_marked)),
        );
    }
    for Name { tick, x, .. } in &names {
        canvas.line(vec![[place(tick), top], [place(tick), base + 8.0]], 2, FAINT);
        if is_level {
            canvas.text(&tick.name, [*x, base + 28.0], TEXT, Anchor::Middle, INK);
        } else {
            canvas.line(vec![[place(tick), base], [*x, base + 20.0]], 2, MUTED);
            let room = if tick.is_marked { 2.0 } else { 1.0 } * canvas.longest_name;
            let name = shortened(&tick.name, SMALL_TEXT, room);
            canvas.text(&name, [*x, base + 24.0], SMALL_TEXT, Anchor::Hanging, INK);
        }
    }
    for tick in &marked {
        canvas.line(vec![[place(tick), top], [place(tick), base]], 2, MUTED);
    }
    let longest = |is_marked: bool| {
        let ticks = names.iter().map(|it| it.tick).filter(|it| it.is_marked == is_marked);
        let room = if is_marked { 2.0 } else { 1.0 } * canvas.longest_name;
        widest(ticks.map(|it| &it.name), SMALL_TEXT).min(room)
    };
    canvas.bottom += if is_level { LINE + 12.0 } else { longest(true).max(longest(false)) + 30.0 };
    label(canvas, &scale.label, f64::midpoint(left, right));
    canvas.bottom += 12.0;
    if !has_room {
        let all = Vec::from_iter(marked.iter().map(|it| it.name.as_str()));
        canvas.note(&format!("The dark lines, from the left: {}.", all.join(", ")));
    }
}

/// As near to `middle` as the canvas allows.
pub(crate) fn label(canvas: &mut Canvas, text: &str, middle: f64) {
    for line in in_lines(text, TEXT, canvas.width - 2.0 * MARGIN) {
        let x = middle.min(canvas.width - MARGIN - text_width(&line, TEXT) / 2.0);
        canvas.text(&line, [x, canvas.bottom + 20.0], TEXT, Anchor::Middle, INK);
        canvas.bottom += LINE;
    }
}

/// Moves upright names apart until none overlaps, and none lies beyond `right`.
fn spread(names: &mut [Name], right: f64) {
    let mut least = f64::MIN;
    for name in names.iter_mut() {
        name.x = name.x.max(least);
        least = name.x + UPRIGHT_PITCH;
    }
    let mut most = right;
    for name in names.iter_mut().rev() {
        name.x = name.x.min(most);
        most = name.x - UPRIGHT_PITCH;
    }
}
