//! The heuristics that an experiment or the command line names as files.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    catalog::Catalog,
    domain::Domain,
    script::{Interpreter, Loaded, Loader, Script},
    search::Limits,
};

#[derive(Default)]
pub(super) struct Scripts {
    loaded: Vec<Arc<Script>>,
    /// The name in the results of each file that was asked for, so that none is loaded twice.
    names: HashMap<(&'static str, PathBuf), String>,
    /// The experiment's, if it names one.
    pub interpreter: Option<Interpreter>,
    pub limits: Limits,
}

impl Scripts {
    /// The domain's catalog, with its scripts.
    pub fn catalog(&self, domain: &dyn Domain) -> Catalog {
        let own = self.loaded.iter().filter(|script| script.domain == domain.info().name);
        domain.catalog().with(own.map(|script| script.info()))
    }

    pub fn get(&self, domain: &str, name: &str) -> Option<&Arc<Script>> {
        self.loaded.iter().find(|script| script.domain == domain && script.name == name)
    }

    fn key(domain: &dyn Domain, folder: &Path, name: &str) -> (&'static str, PathBuf) {
        (domain.info().name, std::path::absolute(folder.join(name)).unwrap_or_default())
    }

    /// Its name in the results, if it has been added.
    pub fn name_of(&self, domain: &dyn Domain, folder: &Path, name: &str) -> Option<String> {
        self.names.get(&Self::key(domain, folder, name)).cloned()
    }

    pub fn load(&self, domain: &dyn Domain, folder: &Path, name: &str) -> Result<Loaded, String> {
        let (interpreter, in_batch) = (self.interpreter.clone(), Some(self.limits));
        Loader {
            catalog: &domain.catalog(),
            interface: domain.info().scripts,
            folder,
            interpreter,
            in_batch,
        }
        .load(name)
    }

    /// Loads and keeps a file, and gives its name in the results.
    pub fn add(
        &mut self,
        domain: &dyn Domain,
        folder: &Path,
        name: &str,
    ) -> Result<String, String> {
        if let Some(known) = self.name_of(domain, folder, name) {
            return Ok(known);
        }
        let script = self.load(domain, folder, name)?.script;
        let short = script.name.clone();
        match self.get(&script.domain, &short) {
            None => self.loaded.push(Arc::new(script)),
            Some(namesake) if **namesake == script => {}
            Some(namesake) => {
                let other = namesake.file.display();
                return Err(format!(
                    "{name} and {other} would both be called `{short}`; rename one"
                ));
            }
        }
        self.names.insert(Self::key(domain, folder, name), short.clone());
        Ok(short)
    }
}
