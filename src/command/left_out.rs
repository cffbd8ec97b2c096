//! What stands in for the parts that a build's features leave out.

use anyhow::{Error, anyhow};

pub(crate) fn lacking(feature: &str) -> Error {
    anyhow!("this build leaves that out; build puzzlebench with the Cargo feature `{feature}`")
}

/// A command that takes any arguments, and names the feature that it needs.
macro_rules! command {
    ($name:ident needs $feature:literal) => {
        #[cfg(not(feature = $feature))]
        pub(crate) mod $name {
            use crate::{command::Exit, domain::Registry};

            pub(crate) const ABOUT: &str =
                concat!("Not in this build: it needs the feature `", $feature, "`");

            #[derive(clap::Args)]
            pub(crate) struct Arguments {
                #[arg(hide = true, allow_hyphen_values = true)]
                _ignored: Vec<std::ffi::OsString>,
            }

            pub(crate) fn run(_: &Registry, _: &Arguments) -> anyhow::Result<Exit> {
                Err(crate::cli::lacking($feature))
            }
        }
    };
}

command!(play needs "games");
command!(tune needs "tune");

#[cfg(not(feature = "export"))]
pub(crate) mod sheet {
    use anyhow::Result;

    use crate::puzzles::brickoku::model::Model;

    pub(crate) enum Sheet {}

    impl Sheet {
        pub fn claim(_: &std::path::Path, _: usize, _: usize) -> Result<Self> {
            Err(crate::cli::lacking("export"))
        }

        pub fn write(self, _: &[(&Model, &str)], _: bool, _: u64) -> Result<()> {
            match self {}
        }
    }
}
