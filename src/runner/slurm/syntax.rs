//! Splits the words for `sbatch` into options, as its `getopt_long` does. See sbatch(1).

use anyhow::{Context, Result, bail};

/// The options that never take the next word. Each is a long name, and `/x` if it has a short one.
const SWITCHES: &str = "contiguous help/h hold/H ignore-pbs no-requeue overcommit/O oversubscribe/s \
    parsable quiet/Q reboot requeue spread-job test-only usage use-min-nodes verbose/v version/V wait/W";
/// Those that have a value only if it is in the same word.
const OPTIONAL: &str = "exclusive get-user-env nice no-kill/k propagate";
const WITH_VALUE: &str = "account/A acctg-freq array/a batch bb bbf begin/b chdir/D cluster-constraint \
    clusters/M comment constraint/C container core-spec/S cores-per-socket cpu-freq cpus-per-gpu \
    cpus-per-task/c deadline delay-boot dependency/d distribution/m error/e exclude/x export export-file \
    extra-node-info/B gid gpu-bind gpu-freq gpus/G gpus-per-node gpus-per-socket gpus-per-task gres \
    gres-flags hint input/i job-name/J kill-on-invalid-dep licenses/L mail-type mail-user mcs-label mem \
    mem-bind mem-per-cpu mem-per-gpu mincpus network nodefile/F nodelist/w nodes/N ntasks/n \
    ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output/o partition/p \
    power prefer priority profile qos/q reservation signal sockets-per-node switches thread-spec \
    threads-per-core time/t time-min tmp uid wait-all-nodes wckey wrap";

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    AttachedValue,
    Value,
}

#[derive(Clone, Copy)]
struct Known {
    long: &'static str,
    short: Option<char>,
    takes: Takes,
}

fn known() -> impl Iterator<Item = Known> {
    let lists =
        [(SWITCHES, Takes::Nothing), (OPTIONAL, Takes::AttachedValue), (WITH_VALUE, Takes::Value)];
    lists.into_iter().flat_map(|(list, takes)| {
        list.split(' ').map(move |names| {
            let (long, short) = names.split_once('/').unwrap_or((names, ""));
            Known { long, short: short.chars().next(), takes }
        })
    })
}

/// A name may be cut short, as long as it fits one option only.
fn by_long_name(name: &str) -> Option<Known> {
    // `sbatch` has this second name, which its manual leaves out.
    let name = if name == "cluster" { "clusters" } else { name };
    match Vec::from_iter(known().filter(|it| it.long.starts_with(name)))[..] {
        [only] => Some(only),
        ref several => several.iter().copied().find(|it| it.long == name),
    }
}

/// One option on the command line.
pub(super) struct Given {
    /// Its long name in full. An option of a plugin or a later Slurm has none, and is only passed on.
    pub name: Option<&'static str>,
    pub value: Option<String>,
    /// As the user spelled it, but apart from other letters in the same word.
    pub words: Vec<String>,
}

pub(super) fn parse(words: &[String]) -> Result<Vec<Given>> {
    let (mut words, mut options) = (words.iter().peekable(), Vec::new());
    while let Some(word) = words.next() {
        let spelled = match (word.strip_prefix("--"), word.strip_prefix('-')) {
            (Some(""), _) | (_, None | Some("")) => {
                bail!(
                    "`{word}` is no option, so sbatch would take it or what follows for the job's script"
                )
            }
            (Some(long), _) => {
                let (name, value) =
                    long.split_once('=').map_or((long, None), |(a, b)| (a, Some(b)));
                vec![(by_long_name(name), word.clone(), value)]
            }
            (None, Some(letters)) => short_options(letters),
        };
        for (option, first, attached) in spelled {
            let next = match option.map(|it| it.takes) {
                _ if attached.is_some() => None,
                Some(Takes::Value) => {
                    Some(words.next().with_context(|| format!("sbatch's {first} needs a value"))?)
                }
                Some(_) => None,
                None => words.next_if(|next| !next.starts_with('-')),
            };
            options.push(Given {
                name: option.map(|it| it.long),
                value: attached.map(String::from).or(next.cloned()),
                words: [first].into_iter().chain(next.cloned()).collect(),
            });
        }
    }
    Ok(options)
}

/// The options in a word such as `-HQpshort`, each with its own word and the value in that.
fn short_options(letters: &str) -> Vec<(Option<Known>, String, Option<&str>)> {
    let mut options = Vec::new();
    for (place, letter) in letters.char_indices() {
        let option = known().find(|it| it.short == Some(letter));
        if option.is_some_and(|it| it.takes == Takes::Nothing) {
            options.push((option, format!("-{letter}"), None));
        } else {
            let value = Some(&letters[place + letter.len_utf8()..]).filter(|it| !it.is_empty());
            options.push((option, format!("-{}", &letters[place..]), value));
            break;
        }
    }
    options
}
