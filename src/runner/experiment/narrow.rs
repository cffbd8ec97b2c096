//! Applies `--domain`, `--corpus`, `--algorithm` and `--heuristic` to an experiment.
//!
//! A name picks the suites that list it. A name that no suite of its domain lists is given to all of
//! them, so that any solver can be tried on any experiment.

use std::path::{self, Path, PathBuf};

use anyhow::{Error, Result, bail};

use super::{
    choices::Choices,
    corpus, external_table,
    file::{ExperimentFile, Name, SuiteTable, unplaced},
    scripts::Scripts,
    source::Source,
};
use crate::{
    domain::{Domain, NO_HEURISTIC, Registry},
    input::unknown_name,
    script::names_a_file,
    sort::Sort,
};

pub(super) fn apply(
    file: &mut ExperimentFile,
    registry: &Registry,
    choices: &Choices,
) -> Result<()> {
    let here = working_folder(file)?;
    let suites = &mut file.contents.suites;
    let named: Result<Vec<&dyn Domain>, String> =
        choices.domains.iter().map(|name| registry.domain(name)).collect();
    let mut domains = named.map_err(Error::msg)?;
    if !domains.is_empty() {
        suites.retain(|suite| choices.domains.contains(suite.domain.get_ref()));
    } else {
        domains.extend(registry.domains());
    }
    for path in &choices.corpora {
        let source = Source::of_argument(path);
        let domain = corpus::likeliest_domain(&source, &domains)?.info().name;
        if !suites.iter().any(|suite| suite.domain.get_ref() == domain) {
            suites.push(SuiteTable::of_domain(domain));
        }
        for suite in suites.iter_mut().filter(|suite| suite.domain.get_ref() == domain) {
            suite.chosen_corpora.push(source.clone());
        }
    }
    suites.retain(|suite| choices.corpora.is_empty() || !suite.chosen_corpora.is_empty());
    domains
        .retain(|domain| suites.iter().any(|suite| suite.domain.get_ref() == domain.info().name));
    if !choices.algorithms.is_empty() {
        narrow_algorithms(suites, &domains, &choices.algorithms)?;
    }
    if !choices.heuristics.is_empty() {
        let mut wanted = Vec::new();
        for name in &choices.heuristics {
            wanted.push(match names_a_file(name) {
                true => add_script(&mut file.scripts, &domains, &here, name).map_err(Error::msg)?,
                false => name.clone(),
            });
        }
        narrow_heuristics(suites, &domains, &wanted, &file.scripts)?;
    }
    Ok(())
}

/// Where the command line's files are. For a checkout's copy of the file, they are that checkout's.
fn working_folder(file: &ExperimentFile) -> Result<PathBuf> {
    let Some((copy, original)) = file.folder.as_ref().zip(file.original_folder.as_ref()) else {
        return Ok(PathBuf::new());
    };
    let within = pathdiff::diff_paths(path::absolute(".")?, path::absolute(original.join("."))?);
    Ok(within.map(|within| copy.join(within)).unwrap_or_default())
}

fn narrow_algorithms(
    suites: &mut [SuiteTable],
    domains: &[&dyn Domain],
    wanted: &[String],
) -> Result<()> {
    let mut known: Vec<String> =
        domains.iter().flat_map(|d| d.algorithms()).map(|a| a.name.to_owned()).collect();
    known.extend(suites.iter().flat_map(|it| &it.external).flat_map(|it| it.algorithm_names()));
    require_known("algorithm", wanted.iter().find(|name| !known.contains(name)), known)?;
    for suite in suites.iter_mut() {
        suite.external.retain(|it| it.algorithm_names().iter().any(|name| wanted.contains(name)));
    }
    for domain in domains {
        let catalog = domain.catalog();
        let names =
            Vec::from_iter(wanted.iter().flat_map(|it| catalog.algorithm(it)).map(|it| it.name));
        narrow_lists(suites, *domain, &names, |suite| &mut suite.algorithms);
    }
    Ok(())
}

/// Gives the name in the results of a file on the command line. Its puzzle is the one for which the
/// experiment lists it, or else the only one that its code suits.
fn add_script(
    scripts: &mut Scripts,
    domains: &[&dyn Domain],
    here: &Path,
    name: &str,
) -> Result<String, String> {
    if let Some(listed) = domains.iter().find_map(|&domain| scripts.name_of(domain, here, name)) {
        return Ok(listed);
    } else if let [domain] = domains {
        return scripts.add(*domain, here, name);
    }
    let tried =
        Vec::from_iter(domains.iter().map(|&domain| (domain, scripts.load(domain, here, name))));
    let loaded =
        || tried.iter().filter_map(|(domain, result)| Some((*domain, result.as_ref().ok()?)));
    match (&Vec::from_iter(loaded().filter(|(_, it)| it.suits_puzzle))[..], tried.first()) {
        ([(domain, _)], _) => scripts.add(*domain, here, name),
        (_, Some((_, Err(cause)))) if loaded().count() == 0 => Err(cause.clone()),
        _ => Err(format!("{name} does not show which puzzle it is for; give --domain")),
    }
}

fn narrow_heuristics(
    suites: &mut Vec<SuiteTable>,
    domains: &[&dyn Domain],
    wanted: &[String],
    scripts: &Scripts,
) -> Result<()> {
    let filed = external_table::keep_heuristics(suites, wanted);
    let is_known = |name: &&String| {
        *name == NO_HEURISTIC
            || filed.iter().any(|it| it.1 == **name)
            || domains.iter().any(|&d| scripts.catalog(d).heuristic(name).is_ok())
    };
    let known =
        domains.iter().flat_map(|&d| scripts.catalog(d).heuristics).map(|h| h.name.to_owned());
    let known = known.chain(filed.iter().map(|it| it.1.clone())).collect();
    require_known("heuristic", wanted.iter().find(|name| !is_known(name)), known)?;
    for domain in domains {
        let catalog = scripts.catalog(*domain);
        let names =
            Vec::from_iter(wanted.iter().flat_map(|it| catalog.heuristic(it)).map(|it| it.name));
        let is_filed = filed.iter().any(|it| it.0 == domain.info().name && wanted.contains(&it.1));
        if names.is_empty() && !is_filed && !wanted.iter().any(|name| name == NO_HEURISTIC) {
            suites.retain(|suite| suite.domain.get_ref() != domain.info().name);
        }
        narrow_lists(suites, *domain, &names, |suite| &mut suite.heuristics);
    }
    Ok(())
}

fn require_known(kind: &str, unknown: Option<&String>, mut known: Vec<String>) -> Result<()> {
    let Some(name) = unknown else { return Ok(()) };
    known.order_by(Ord::cmp);
    known.dedup();
    bail!(unknown_name(kind, name, known.iter().map(String::as_str)))
}

fn narrow_lists(
    suites: &mut [SuiteTable],
    domain: &dyn Domain,
    wanted: &[&str],
    list_of: fn(&mut SuiteTable) -> &mut Option<Vec<Name>>,
) {
    let of_domain = suites.iter_mut().filter(|suite| suite.domain.get_ref() == domain.info().name);
    let lists: Vec<&mut Option<Vec<Name>>> = of_domain.map(list_of).collect();
    let has = |list: &Option<Vec<Name>>, name: &str| {
        list.as_ref().is_none_or(|l| l.iter().any(|n| n.get_ref() == name))
    };
    let unlisted: Vec<&str> =
        wanted.iter().copied().filter(|name| !lists.iter().any(|list| has(list, name))).collect();
    for list in lists {
        let kept = wanted.iter().filter(|name| has(list, name) || unlisted.contains(name));
        *list = Some(kept.map(|name| unplaced(name)).collect());
    }
}
