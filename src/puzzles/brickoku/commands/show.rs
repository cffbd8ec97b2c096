use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::model_text::{input_file, read_input};
use crate::{
    charts::png_of,
    command::{Exit, LimitFlags, print},
    domain::{Domain, Solver, Task},
    output::{Outputs, write_together},
    puzzles::brickoku::{
        drawing::isometric,
        number::spell,
        plans,
        read::{Given, read_model, read_single},
        solvers::BEST,
    },
    search::Budget,
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  puzzlebench brickoku show 0,0,0 1,0,1\n  puzzlebench brickoku show 41 3328 --labels --out model.png"
)]
pub(crate) struct Arguments {
    /// Each brick's x,y,z, or numbers to be solved first, or a file of either, or - for standard input
    #[arg(required = true, value_name = "MODEL", allow_negative_numbers = true)]
    model: Vec<String>,
    /// Write a .svg, .png or .ldr (LDraw) file in place of the plans (may repeat)
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Put each brick's number on it in the picture
    #[arg(long)]
    labels: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

enum Format {
    Svg,
    Png,
    LDraw,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Self::Svg,
            Some("png") => Self::Png,
            Some("ldr" | "dat") => Self::LDraw,
            _ => bail!("{}: the name must end in .svg, .png or .ldr", path.display()),
        })
    }
}

pub(super) fn run(domain: &dyn Domain, arguments: &Arguments) -> Result<Exit> {
    let mut outputs = Outputs::sparing(input_file(&arguments.model));
    let claim = |path: &PathBuf| Ok((Format::of(path)?, outputs.claim(path)?));
    let files: Vec<_> = arguments.out.iter().map(claim).collect::<Result<_>>()?;
    let model = match read_input(&arguments.model, read_single)? {
        Given::Model(model) => model,
        Given::Numbers(numbers) => {
            let puzzle = spell(&numbers);
            let attempt = domain.run(
                &Task::new(puzzle.as_bytes(), Solver::new(BEST, None)),
                &mut Budget::new(arguments.limits.for_one_solver()),
            )?;
            let Some(answer) = attempt.solution() else {
                let reason = attempt.detail.unwrap_or_else(|| attempt.status.to_string());
                eprintln!("there is no model to show: {reason}");
                return Ok(Exit::Negative);
            };
            read_model(answer)?
        }
    };
    if arguments.out.is_empty() {
        print(plans::layers(&model))?;
    }
    let (svg, mut contents) = (|| isometric(&model, arguments.labels).to_svg(), Vec::new());
    for (format, file) in &files {
        let bytes = match format {
            Format::Svg => svg().into_bytes(),
            Format::Png => png_of(&svg())?,
            Format::LDraw => plans::ldraw(&model).into_bytes(),
        };
        contents.push((file, bytes));
    }
    write_together(&contents).map(|()| Exit::Done)
}
