//! Which of a run's settings do nothing to it.

use std::fmt;

use super::Domain;
use crate::search::Params;

/// All that a run is given.
pub(crate) struct Setup<'a> {
    pub algorithm: &'a str,
    pub params: &'a Params,
    pub threads: usize,
    pub variant: &'a Params,
    /// Whether the instance is a folder of files.
    pub is_folder: bool,
}

pub(crate) struct IdleSetting {
    pub name: &'static str,
    /// Such as "to square tiles".
    to_what: String,
}

impl fmt::Display for IdleSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` does nothing {}", self.name, self.to_what)
    }
}

impl dyn Domain {
    pub(crate) fn idle_settings(&self, setup: &Setup) -> Vec<IdleSetting> {
        let (info, catalog) = (self.info(), self.catalog());
        let given = [(&catalog.variants, setup.variant), (&catalog.shared, setup.params)];
        let names = given.into_iter().flat_map(|(specs, chosen)| {
            specs.iter().filter(|spec| chosen.has(spec)).map(|spec| spec.name)
        });
        let idle = |name| Some(IdleSetting { name, to_what: info.idle_test?(name, setup)?.into() });
        let has_one_thread =
            || catalog.algorithm(setup.algorithm).is_ok_and(|known| known.one_thread);
        let threads = (setup.threads > 1 && has_one_thread()).then(|| IdleSetting {
            name: "threads",
            to_what: format!("to {}, which uses one", setup.algorithm),
        });
        names.filter_map(idle).chain(threads).collect()
    }
}
