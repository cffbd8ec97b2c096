use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    account::{account, to_retake},
    drawings::draw_within,
    files::Places,
    inputs::{paths_of, pictures_in},
    photos::{Photos, tenths},
    solve::Arguments,
};
use crate::{
    command::{Exit, solving::Solving},
    domain::Solver,
    input::{Bytes, read_text},
    puzzles::jigsaw::{
        method::Method,
        pieces::{
            self,
            approach::Approach,
            assembly::Assembly,
            drawing::{self, Style},
            listing::Listing,
        },
        vision::Vision,
    },
    search::Status,
};

pub(super) fn run(
    arguments: &Arguments,
    solver: &Solver,
    method: &Method,
    threads: usize,
) -> Result<Exit> {
    let flags = &arguments.flags;
    let allowance = flags.limits.allowance();
    let (mut budget, inputs) = (allowance.budget(), pictures_in(&arguments.pictures)?);
    let paths = paths_of(&inputs);
    let mut places = Places::sparing(&paths, arguments.truth.as_ref());
    // A file that is there may hold the user's corrections.
    let new_truth =
        arguments.write_truth.as_ref().map(|path| places.outputs.claim_new(path)).transpose()?;
    let out =
        places.for_main(arguments.out.as_deref(), flags.json, &arguments.pictures[0], "solved")?;
    let files = out.map(|out| -> Result<_> {
        let folder = out.path().parent().unwrap_or(Path::new(""));
        Ok((places.derived(folder, out.path(), "guide")?, places.for_each(folder, "pieces")?, out))
    });
    let files = files.transpose()?;
    let truth = arguments.truth.as_ref().map(|path| {
        let read = |text: String| Listing::read_truth(&text, &paths);
        read_text(path, Bytes::mib(16))
            .and_then(read)
            .map_err(|error| error.in_file(path.display()))
    });
    let (truth, approach) = (truth.transpose()?, Approach::new(method, Vision::Colour));
    let photos = match Photos::read_within(allowance, inputs, threads)? {
        Ok(photos) => photos,
        Err(stop) => {
            let fields = json!({
                "pieces": null, "rows": null, "columns": null, "groups": [], "placement": [], "left_over": [], "joins": [],
                "retake": [],
            });
            return Solving::stopped_reading(stop, solver, &budget).print(flags.json, fields, &[]);
        }
    };
    let (assembly, mut attempt) =
        method.in_pool(|| pieces::solve(&photos.pieces, &approach, &mut budget));
    let shortfall = truth.as_ref().and_then(|truth| Listing::of(&assembly).shortfall(truth));
    if attempt.status == Status::Solved && shortfall.is_some() {
        (attempt.status, attempt.detail) = (Status::Incomplete, shortfall);
    }
    let solving = Solving::new(attempt, solver, &budget);

    let (mut fields, mut lines) = (fields(photos, &assembly), account(photos, &assembly));
    for (name, value) in
        truth.map(|truth| Listing::of(&assembly).scores(&truth)).unwrap_or_default()
    {
        lines.extend(
            (name == "neighbour_accuracy")
                .then(|| format!("{:.1}% of the true joins", 100.0 * value)),
        );
        fields[name] = value.into();
    }
    if let Some(file) = new_truth {
        file.write(Listing::of(&assembly).for_correction().to_csv())?;
    }
    if let Some((guide, overlays, out)) = files {
        let written = draw_within(allowance, move || {
            let assembled = [(out, Style::Plain), (guide, Style::Guide)].into_iter();
            (assembled.map(|(file, style)| file.holding(drawing::assembled(&assembly, style))))
                .chain(photos.overlays(overlays))
                .collect()
        })?;
        let titles = ["picture", "guide"].into_iter().chain(std::iter::repeat("numbers"));
        lines.extend(
            titles.zip(written).map(|(title, path)| format!("{title}: {}", path.display())),
        );
    }
    solving.print(flags.json, fields, &lines)
}

fn fields(photos: &Photos, assembly: &Assembly) -> Value {
    let (mut placement, mut left_over) = (Vec::new(), Vec::new());
    for (piece, at) in assembly.placements.iter().enumerate() {
        let (mut entry, (centre, degrees)) = (photos.entry(piece), assembly.position(piece));
        if at.group.is_none() {
            left_over.push(entry);
            continue;
        }
        let place = json!({
            "group": at.group, "row": at.spot.map(|spot| spot.row), "column": at.spot.map(|spot| spot.column),
            "turns": (degrees / 90.0 + 0.5) as u8 % 4, "x": tenths(centre.x), "y": tenths(centre.y), "angle": tenths(degrees),
        });
        place
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| entry[name] = value.clone());
        placement.push(entry);
    }
    let joins: Value = assembly
        .joins
        .iter()
        .map(|join| json!({ "pieces": join.pieces(), "sure": join.sure }))
        .collect();
    let frame = assembly.frame();
    json!({
        "pieces": photos.pieces.len(), "rows": frame.map(|frame| frame.rows), "columns": frame.map(|frame| frame.columns),
        "groups": assembly.groups, "placement": placement, "left_over": left_over, "joins": joins,
        "retake": to_retake(photos, assembly),
    })
}
