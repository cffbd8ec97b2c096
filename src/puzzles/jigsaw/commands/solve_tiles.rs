use std::{path::Path, str::FromStr};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{drawings::draw_within, files::Places, inputs::load, solve::Arguments};
use crate::{
    command::{Exit, solving::Solving},
    domain::{Posed, Solver},
    input::{Bytes, InputError, Table, read_text},
    puzzles::jigsaw::{
        layout::{Frame, Layout, Oriented, PieceId, Spot, Turns},
        method::Method,
        tiles::{self, Given, Rules, marking, sheet::Sheet},
    },
    search::Status,
};

#[derive(Clone, Copy)]
pub(super) struct GivenFrame(Option<Frame>);

impl FromStr for GivenFrame {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |text: &str| text.parse::<u16>().ok().filter(|&n| n > 0).map(i32::from);
        let frame = text.split_once(['x', 'X']).and_then(|(rows, columns)| {
            Some(Frame { rows: count(rows)?, columns: count(columns)? })
        });
        (frame.is_some() || text == "unknown")
            .then_some(Self(frame))
            .ok_or("give a size such as 18x24, or `unknown`")
    }
}

/// Reads the columns `piece`, `row`, `column` and, if it is there, `turns`.
fn read_truth(path: &Path, cells: &[usize], with_turns: bool) -> Result<Layout, InputError> {
    let text = read_text(path, Bytes::mib(16))?;
    let table = Table::find(&text, "piece")?
        .ok_or_else(|| InputError::new("no header with a `piece` column"))?;
    let (mut truth, mut is_listed) = (Layout::default(), vec![false; cells.len()]);
    for line in &table.rows {
        let count = |name| {
            line.count(table.column(name)).map(|count| count.and_then(|n| u16::try_from(n).ok()))
        };
        let (Some(cell), Some(row), Some(column)) =
            (count("piece")?, count("row")?, count("column")?)
        else {
            return Err(line.error(0, "a tile needs its `piece`, `row` and `column`"));
        };
        let piece = cells.binary_search(&cell.into()).ok().filter(|&piece| !is_listed[piece]);
        let piece =
            piece.ok_or_else(|| line.error(0, "there is no such tile, or it is listed twice"))?;
        is_listed[piece] = true;
        let at = Oriented {
            piece: PieceId(piece as u32),
            turns: Turns::new((count("turns")?.unwrap_or(0) % 4) as u8),
        };
        if at.turns != Turns::NONE && !with_turns {
            return Err(line.error(0, "this tile is turned; add --rotations"));
        } else if truth.0.insert(Spot { row: row.into(), column: column.into() }, at).is_some() {
            return Err(line.error(0, "two tiles lie in one place"));
        }
    }
    match is_listed.iter().position(|listed| !listed) {
        Some(piece) => Err(InputError::new(format!("tile {} is not listed", cells[piece]))),
        None => tiles::require_joins(&truth).map(|()| truth.turned(Turns::NONE)),
    }
}

pub(super) fn run(
    arguments: &Arguments,
    tile: u32,
    solver: &Solver,
    method: &Method,
) -> Result<Exit> {
    let (path, flags, with_turns) = (&arguments.pictures[0], &arguments.flags, arguments.rotations);
    let allowance = flags.limits.allowance();
    let (mut budget, source) = (allowance.budget(), path.clone());
    let out = Places::sparing(&arguments.pictures, arguments.truth.as_ref()).for_main(
        arguments.out.as_deref(),
        flags.json,
        path,
        "solved",
    )?;
    let (sheet, cells) = match allowance
        .run(move || load(&source, |picture| Sheet::of_tiles(picture, tile)))
    {
        Ok(read) => read?,
        Err(stop) => {
            let fields = json!({ "rows": null, "columns": null, "placement": [] });
            return Solving::stopped_reading(stop, solver, &budget).print(flags.json, fields, &[]);
        }
    };
    let rules =
        Rules { frame: arguments.frame.map_or(Some(sheet.frame), |given| given.0), with_turns };
    ensure!(
        rules.frame.is_none_or(|frame| frame.area() >= cells.len()),
        "the frame is too small for {} tiles",
        cells.len()
    );
    let truth = arguments.truth.as_ref().map(|path| {
        read_truth(path, &cells, with_turns).map_err(|error| error.in_file(path.display()))
    });
    let truth = truth.transpose()?;
    let attempt = method.in_pool(|| tiles::solve(&sheet, rules, method, &mut budget));
    let posed: &dyn Posed = &Given { sheet: &sheet, rules };
    let solving = Solving::new(posed.judge(attempt).attempt, solver, &budget);
    let answer =
        solving.attempt.answer.as_deref().filter(|_| solving.attempt.status != Status::Invalid);
    let layout = Layout::read(answer.unwrap_or(""), cells.len(), with_turns).unwrap_or_default();

    let mut placed: Vec<_> = layout.0.iter().collect();
    placed.sort_by_key(|(_, at)| at.piece);
    let entry = |&(spot, at): &(&Spot, &Oriented)| json!({ "piece": cells[at.piece.index()], "row": spot.row, "column": spot.column, "turns": at.turns.count() });
    let frame = rules.frame.unwrap_or(layout.extent());
    let placement: Value = placed.iter().map(entry).collect();
    let mut fields =
        json!({ "rows": frame.rows, "columns": frame.columns, "placement": placement });
    let mut lines = grid(&layout, &cells, with_turns);
    if let Some(truth) = &truth {
        let scores = tiles::scores(&sheet, truth, &layout, with_turns);
        let [joins, places] =
            ["neighbour_accuracy", "direct_accuracy"].map(|name| 100.0 * scores[name]);
        lines.push(format!("{joins:.1}% of the true joins, {places:.1}% of the tiles in place"));
        scores.into_iter().for_each(|(name, value)| fields[name] = value.into());
    }
    if let Some(out) = out.filter(|_| !layout.0.is_empty()) {
        let draw =
            move || Ok(vec![out.holding(marking::assembled(&sheet, &layout, truth.as_ref())?)?]);
        let written = draw_within(allowance, draw)?;
        lines.extend(written.iter().map(|path| format!("picture: {}", path.display())));
    }
    solving.print(flags.json, fields, &lines)
}

/// Each tile's number, with its turns after a slash.
fn grid(layout: &Layout, cells: &[usize], with_turns: bool) -> Vec<String> {
    let Frame { rows, columns } = layout.extent();
    let cell = |row, column| match layout.0.get(&Spot { row, column }) {
        Some(at) if with_turns => format!("{:>5}/{}", cells[at.piece.index()], at.turns.count()),
        Some(at) => format!("{:>5}", cells[at.piece.index()]),
        None => format!("{:>1$}", ".", if with_turns { 7 } else { 5 }),
    };
    (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect()
}
