//! `solve` for a sheet of square tiles.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{drawings::draw_within, files::OutputFiles, inputs::load, solve::Arguments};
use crate::{
    command::{Exit, SolveResult},
    input::{InputError, Table},
    puzzles::jigsaw::{
        layout::{Frame, Layout, Oriented, PieceId, Spot, Turns},
        solvers::Jigsaw,
        tiles::{self, Given, Rules, marking, sheet::Sheet},
    },
    search::Status,
};

/// Reads the columns `piece`, `row`, `column` and `turns`, which upright tiles do not need.
fn read_truth(text: &str, cells: &[usize], with_turns: bool) -> Result<Layout, InputError> {
    let table = Table::find(text, "piece")?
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
        let turns = count("turns")?.or((!with_turns).then_some(0));
        let turns =
            turns.ok_or_else(|| line.error(0, "with --rotations, a tile needs its `turns`"))?;
        let at = Oriented { piece: PieceId(piece as u32), turns: Turns::new((turns % 4) as u8) };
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

pub(super) fn run(jigsaw: &Jigsaw, arguments: &Arguments, tile: u32) -> Result<Exit> {
    let (solver, method) = &arguments.solver(jigsaw)?;
    ensure!(arguments.pictures.len() == 1, "tiles come in one sheet");
    let (path, flags, with_turns) = (&arguments.pictures[0], &arguments.flags, arguments.rotations);
    let limits = flags.limits.for_command();
    let (mut budget, source) = (limits.budget(), path.clone());
    let out = OutputFiles::sparing(&arguments.pictures, arguments.truth.as_ref()).for_main(
        arguments.out.as_deref(),
        flags.json,
        path,
        "solved",
    )?;
    let (sheet, cells) =
        match limits.run(move || load(&source, |picture| Sheet::of_tiles(picture, tile))) {
            Ok(read) => read?,
            Err(stop) => {
                let fields = json!({ "rows": null, "columns": null, "placement": [] });
                let result = SolveResult::stopped_reading(stop, solver, &budget);
                return result.print(flags.json, fields, &[]);
            }
        };
    let rules =
        Rules { frame: arguments.frame.map_or(Some(sheet.frame), |given| given.0), with_turns };
    ensure!(
        rules.frame.is_none_or(|frame| frame.area() >= cells.len()),
        "the frame is too small for {} tiles",
        cells.len()
    );
    let truth = arguments.truth(|text| read_truth(text, &cells, with_turns))?;
    let posed = Given { sheet: &sheet, rules };
    let attempt = method.in_pool(|| tiles::solve(&sheet, rules, method, &mut budget));
    let result = SolveResult::checked(&posed, attempt, solver, &budget);
    let answer =
        result.attempt.answer.as_deref().filter(|_| result.attempt.status != Status::Invalid);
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
        let draw = move || {
            Ok(vec![out.with_drawing(marking::assembled(&sheet, &layout, truth.as_ref())?)?])
        };
        let written = draw_within(limits, draw)?;
        lines.extend(written.iter().map(|path| format!("picture: {}", path.display())));
    }
    result.print(flags.json, fields, &lines)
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
