//! `solve` for photos of shaped pieces.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    drawings::draw_within,
    files::OutputFiles,
    inputs::{paths_of, pictures_in},
    photos::{Photos, tenths},
    solve::Arguments,
    summary::{summary, to_retake},
};
use crate::{
    command::{Exit, SolveResult},
    puzzles::jigsaw::{
        pieces::{self, Approach, Assembly, Listing, Style, drawing},
        solvers::Jigsaw,
        vision::Vision,
    },
};

pub(super) fn run(jigsaw: &Jigsaw, arguments: &Arguments) -> Result<Exit> {
    let (solver, method) = &arguments.solver(jigsaw)?;
    let flags = &arguments.flags;
    let limits = flags.limits.for_command();
    let (mut budget, inputs) = (limits.budget(), pictures_in(&arguments.pictures)?);
    let paths = paths_of(&inputs);
    let mut targets = OutputFiles::sparing(&paths, arguments.truth.as_ref());
    // A file that is there may hold the user's corrections.
    let new_truth =
        arguments.write_truth.as_ref().map(|path| targets.outputs.claim_new(path)).transpose()?;
    let out =
        targets.for_main(arguments.out.as_deref(), flags.json, &arguments.pictures[0], "solved")?;
    let files = out.map(|out| -> Result<_> {
        let folder = out.path().parent().unwrap_or(Path::new(""));
        Ok((
            targets.derived(folder, out.path(), "guide")?,
            targets.for_each(folder, "pieces")?,
            out,
        ))
    });
    let files = files.transpose()?;
    let truth = arguments.truth(|text| Listing::read_truth(text, &paths))?;
    let approach = Approach::new(method, Vision::Colour);
    let photos = match Photos::read_within(limits, inputs, method.threads)? {
        Ok(photos) => photos,
        Err(stop) => {
            let fields = json!({
                "pieces": null, "rows": null, "columns": null, "groups": [], "placement": [], "left_over": [], "joins": [],
                "retake": [], "extras": [], "face_down": [], "passed_over": [],
            });
            let result = SolveResult::stopped_reading(stop, solver, &budget);
            return result.print(flags.json, fields, &[]);
        }
    };
    let posed = pieces::photos::Photos::segmented(paths, &photos.pieces, truth);
    let (assembly, attempt) = method
        .in_pool(|| pieces::solve(&photos.pieces, photos.inputs.len(), &approach, &mut budget));
    let result = SolveResult::checked(&posed, attempt, solver, &budget);

    let (mut fields, mut lines) = (fields(photos, &assembly), summary(photos, &assembly));
    for (name, value) in posed.scores(&Listing::of(&assembly)) {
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
        let written = draw_within(limits, move || {
            let assembled = [(out, Style::Plain), (guide, Style::Guide)].into_iter();
            (assembled.map(|(file, style)| file.with_drawing(drawing::assembled(&assembly, style))))
                .chain(photos.overlays(overlays))
                .collect()
        })?;
        let titles = ["picture", "guide"].into_iter().chain(std::iter::repeat("numbers"));
        lines.extend(
            titles.zip(written).map(|(title, path)| format!("{title}: {}", path.display())),
        );
    }
    result.print(flags.json, fields, &lines)
}

fn fields(photos: &Photos, assembly: &Assembly) -> Value {
    let (mut placement, mut left_over) = (Vec::new(), Vec::new());
    for (piece, at) in assembly.placements.iter().enumerate() {
        let (mut entry, (centre, degrees)) = (photos.entry(piece), assembly.position(piece));
        if at.group.is_none() {
            left_over.push(entry);
            continue;
        }
        entry["group"] = json!(at.group);
        (entry["row"], entry["column"]) =
            (json!(at.spot.map(|it| it.row)), json!(at.spot.map(|it| it.column)));
        (entry["x"], entry["y"]) = (tenths(centre.x).into(), tenths(centre.y).into());
        entry["turns"] = ((degrees / 90.0 + 0.5) as u8 % 4).into();
        entry["angle"] = tenths(degrees).into();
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
        "retake": to_retake(assembly), "extras": assembly.extras(), "face_down": assembly.face_down(), "passed_over": photos.passed_over(),
    })
}
