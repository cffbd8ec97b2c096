//! Takes out of a solver's messages what must not be published: paths, names and secrets.

use std::{cmp::Reverse, collections::BTreeSet, env, path::Path};

use super::{External, Row, Run, RunKey, RunResult};
use crate::{search::Status, sys::machine};

/// A shorter name, argument or value is more likely an ordinary word than a secret.
const SHORTEST_NAME: usize = 3;
const SHORTEST_SECRET: usize = 4;
const SHORTEST_PLAIN_VALUE: usize = 8;
/// Variables with one of these in their name are secret.
const SECRET_NAMES: [&str; 5] = ["KEY", "TOKEN", "SECRET", "PASS", "AUTH"];
const SLASHES: [char; 2] = ['/', '\\'];
const USER: &str = "[user]";
/// The folders that hold the home folders of other machines.
const HOME_PARENTS: [&str; 2] = ["home", "Users"];

#[derive(Clone, Default)]
pub(crate) struct Redaction {
    homes: Vec<String>,
    /// Each private text with what stands for it, the longest first.
    replacements: BTreeSet<(Reverse<usize>, String, String)>,
}

impl Redaction {
    /// For absolute paths, and the present home folder, user and host.
    pub fn of_this_machine() -> Self {
        let mut all = Self::default().with_home(env::home_dir().as_deref());
        for user in ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(env::var_os) {
            all.add(&user.to_string_lossy(), SHORTEST_NAME, USER);
        }
        all.with_hosts([machine::host()])
    }

    pub fn with_home(mut self, home: Option<&Path>) -> Self {
        if let Some((home, user)) = home.zip(home.and_then(Path::file_name)) {
            self.homes.push(home.components().as_path().to_string_lossy().into());
            self.add(&user.to_string_lossy(), SHORTEST_NAME, USER);
        }
        self
    }

    pub fn with_hosts(mut self, hosts: impl IntoIterator<Item = String>) -> Self {
        for host in hosts {
            self.add(&host, SHORTEST_NAME, "[host]");
            self.add(host.split('.').next().unwrap_or_default(), SHORTEST_NAME, "[host]");
        }
        self
    }

    /// Also for the values of environment variables, which solvers inherit.
    pub fn with_environment(mut self) -> Self {
        for (name, value) in env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            let is_secret = SECRET_NAMES.iter().any(|word| name.to_uppercase().contains(word));
            if is_secret {
                self.add_with_parts(&value, SHORTEST_NAME, &format!("${name}"));
            } else if !Path::new(&*value).is_absolute() {
                self.add_with_parts(&value, SHORTEST_PLAIN_VALUE, &format!("${name}"));
            }
        }
        self
    }

    /// Also for the commands' arguments and the values of their options, which a solver may repeat
    /// in a usage message. The names of options and of files are what explains such a message.
    pub fn with_commands<'a>(mut self, solvers: impl IntoIterator<Item = &'a External>) -> Self {
        for External { command, files, .. } in solvers {
            let arguments = command.iter().skip(1).map(String::as_str);
            let words: Vec<&str> = arguments.clone().flat_map(str::split_whitespace).collect();
            let joined = words.iter().filter_map(|word| Some(word.split_once('=')?.1));
            let apart = words.windows(2).filter(|pair| pair[0].starts_with("--")).map(|it| it[1]);
            let attached = words
                .iter()
                .copied()
                .filter(|word| word.starts_with('-') && !word.starts_with("--"));
            attached.for_each(|option| self.add(option, SHORTEST_PLAIN_VALUE, "[argument]"));
            for text in arguments.chain(joined).chain(apart) {
                let text = text.trim_matches(['"', '\'', ';']);
                if !text.starts_with('-') && !files.iter().any(|(file, _)| file.ends_with(text)) {
                    self.add_with_parts(text, SHORTEST_SECRET, "[argument]");
                }
            }
        }
        self
    }

    /// A part that looks like a key may be printed alone, as from `Bearer KEY` or `user:KEY@host`.
    fn add_with_parts(&mut self, private: &str, shortest: usize, replacement: &str) {
        self.add(private, shortest, replacement);
        for part in private.split(|it: char| it.is_whitespace() || ":@/=,;&?".contains(it)) {
            if part.contains(|it: char| it.is_ascii_digit()) && part.contains(char::is_alphabetic) {
                self.add(part, SHORTEST_PLAIN_VALUE, replacement);
            }
        }
    }

    fn add(&mut self, private: &str, shortest: usize, replacement: &str) {
        if private.len() >= shortest {
            self.replacements.insert((Reverse(private.len()), private.into(), replacement.into()));
        }
    }

    pub fn apply(&self, text: &str) -> String {
        let mut text = without_folders(&self.without_home(text));
        for (_, private, replacement) in &self.replacements {
            text = replace_word(&text, private, replacement);
        }
        text
    }

    /// For a run that has just ended, whose solver may have repeated its command.
    pub fn apply_to_run(&self, run: &Run, result: &mut RunResult) {
        match &run.solver.external {
            Some(external) if result.status != Status::Solved => {
                self.clone().with_commands([external]).apply_to_result(result)
            }
            _ => self.apply_to_result(result),
        }
    }

    /// Only a run that did not succeed has text that no check has passed.
    fn apply_to_result(&self, result: &mut RunResult) {
        let status = result.status;
        if status.is_fault() || matches!(status, Status::BadInput | Status::Incomplete) {
            result.detail = result.detail.as_deref().map(|detail| self.apply(detail));
        }
        if status != Status::Solved {
            result.answer = result.answer.as_deref().map(|answer| self.apply(answer));
        }
    }

    pub fn apply_to_row(&self, row: &mut Row) {
        self.apply_to_result(&mut row.result);
        self.apply_to_key(&mut row.key);
    }

    /// An outside solver's parameter may be a path. Its other folders tell the solvers apart.
    pub fn apply_to_key(&self, key: &mut RunKey) {
        if key.params.contains(['/', '\\']) {
            let users = self.replacements.iter().filter(|(_, _, replacement)| replacement == USER);
            let params = users.fold(self.without_home(&key.params), |params, (_, user, _)| {
                params.replace(&format!("/{user}/"), &format!("/{USER}/"))
            });
            if params != *key.params {
                key.params = params.into();
            }
        }
    }

    fn without_home(&self, text: &str) -> String {
        self.homes.iter().fold(text.into(), |text, home| replace_word(&text, home, "~"))
    }
}

/// Replaces `word` where it is not part of a longer word, nor of an earlier replacement.
fn replace_word(text: &str, word: &str, replacement: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(word) {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let is_part = (before.ends_with(char::is_alphanumeric) && !word.starts_with('/'))
            || after.starts_with(char::is_alphanumeric);
        if !is_part && !replacement.contains(word) {
            result.extend([&text[done..start], replacement]);
            done = start + word.len();
        }
    }
    result + &text[done..]
}

/// Shortens each absolute path to `…/` and its last part.
fn without_folders(text: &str) -> String {
    let ends_a_word = |letter: char| letter.is_whitespace() || "\"'`=()[]<>,;".contains(letter);
    let (mut result, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let word_end =
            |from: usize| rest[from..].find(ends_a_word).map_or(rest.len(), |it| from + it);
        let mut end = word_end(0).max(first.len_utf8());
        if !is_absolute(&rest[..end]) {
            result += &rest[..end];
        } else {
            // A folder's name may have spaces. Quotes tell where it ends, or else a further slash.
            let quote = result.chars().next_back().filter(|it| "\"'`".contains(*it));
            if let Some(closing) = quote.and_then(|quote| rest.lines().next()?.find(quote)) {
                end = closing;
            }
            while rest[end..].starts_with(' ')
                && let next = &rest[end + 1..word_end(end + 1)]
                && next.contains(SLASHES)
                && !is_absolute(next)
                && next.starts_with(char::is_alphanumeric)
            {
                end = word_end(end + 1);
            }
            let mut parts = rest[..end].rsplit(SLASHES).filter(|part| !part.is_empty());
            let name = parts.next().unwrap_or_default();
            let is_home = parts.next().is_some_and(|parent| HOME_PARENTS.contains(&parent));
            result.extend(["…/", if is_home { USER } else { name }]);
        }
        rest = &rest[end..];
    }
    result
}

/// Whether `word` is an absolute path of any system, with at least a folder and a name.
fn is_absolute(word: &str) -> bool {
    let path = word.strip_prefix("file://").or(word.strip_prefix('~')).unwrap_or(word);
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    (has_drive || path.starts_with('/') || path.starts_with(r"\\"))
        && word.split(SLASHES).filter(|part| !part.is_empty()).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_names_go_and_the_rest_of_a_message_stays() {
        let mut redaction = Redaction::default()
            .with_home(Some("/u/Ann Lee".as_ref()))
            .with_hosts(["node7.example.org".into()]);
        redaction.add("ann", SHORTEST_NAME, "[user]");
        redaction.add_with_parts("Bearer abc123xyz", SHORTEST_SECRET, "[argument]");
        for (message, published) in [
            ("bad key abc123xyz in '/srv/A B C/w.bin'", "bad key [argument] in '…/w.bin'"),
            ("cannot open /srv/Jane Doe/w.bin: denied", "cannot open …/w.bin: denied"),
            ("No such file: '/u/Ann Lee/work/a.txt'", "No such file: '…/a.txt'"),
            (r#"File "C:\Users\bob\s.py", line 3"#, r#"File "…/s.py", line 3"#),
            ("cannot enter /home/bob or file:///srv/x/y", "cannot enter …/[user] or …/y"),
            (
                "ann@node7: cannot plan 3/4 / 5 in lib/a.py",
                "[user]@[host]: cannot plan 3/4 / 5 in lib/a.py",
            ),
        ] {
            assert_eq!(redaction.apply(message), published);
            assert_eq!(redaction.apply(published), published);
        }
    }
}
