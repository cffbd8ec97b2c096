//! What stands in for the parts that a build's features leave out.

use anyhow::{Error, anyhow};

pub(super) fn lacking(feature: &str) -> Error {
    anyhow!("this build leaves that out; build puzzlebench with the Cargo feature `{feature}`")
}

/// A command that takes any arguments, and names the feature that it needs.
macro_rules! command {
    ($name:ident needs $feature:literal) => {
        #[cfg(not(feature = $feature))]
        pub(super) mod $name {
            use crate::{cli::Exit, puzzles::Registry};

            pub(in crate::cli) const ABOUT: &str =
                concat!("Not in this build: it needs the feature `", $feature, "`");

            #[derive(clap::Args)]
            pub(in crate::cli) struct Arguments {
                #[arg(hide = true, allow_hyphen_values = true)]
                _ignored: Vec<std::ffi::OsString>,
            }

            pub(in crate::cli) fn run(_: &Registry, _: &Arguments) -> anyhow::Result<Exit> {
                Err(super::lacking($feature))
            }
        }
    };
}

command!(play needs "games");
command!(tune needs "tune");

#[cfg(not(feature = "export"))]
pub(super) mod sheet {
    use anyhow::Result;

    use crate::puzzles::brickoku::model::Model;

    pub(in crate::cli) enum Sheet {}

    impl Sheet {
        pub fn claim(_: &std::path::Path, _: usize, _: usize) -> Result<Self> {
            Err(super::lacking("export"))
        }

        pub fn write(self, _: &[(&Model, &str)], _: bool, _: u64) -> Result<()> {
            match self {}
        }
    }
}
