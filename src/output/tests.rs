// On Windows a symbolic link needs a privilege, so the tests that make one are for Unix.
use std::{fs, path::Path};
#[cfg(unix)]
use std::{
    fs::Permissions,
    os::unix::fs::{PermissionsExt, symlink},
};

use super::*;

fn refusal(outputs: &mut Outputs, path: &Path) -> String {
    format!("{:#}", outputs.claim(path).unwrap_err())
}

#[cfg(unix)]
#[test]
fn an_input_is_refused_under_every_name() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("input"), "mine").unwrap();
    fs::hard_link(at("input"), at("hard")).unwrap();
    symlink("input", at("soft")).unwrap();
    symlink(".", at("here")).unwrap();
    for name in ["input", "hard", "soft", "here/input", "./here/soft", "here/absent"] {
        let mut outputs = Outputs::sparing([at("soft"), at("absent")]);
        assert!(refusal(&mut outputs, &at(name)).contains("overwrite the input"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_destination_is_checked_without_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    symlink("new", at("dangling")).unwrap();
    let mut outputs = Outputs::sparing([at("input")]);
    outputs.claim(&at("new")).unwrap();
    assert!(refusal(&mut outputs, &at("dangling")).contains("another output"));
    assert!(refusal(&mut outputs, &at("nowhere/x")).contains("there is no folder"));
    assert!(refusal(&mut outputs, folder.path()).contains("it is a folder"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("file"), "old").unwrap();
    fs::set_permissions(at("file"), Permissions::from_mode(0o600)).unwrap();
    symlink("file", at("link")).unwrap();
    assert!(Outputs::sparing([at("input")]).claim_new(&at("link")).is_err());
    Outputs::sparing([at("input")]).claim(&at("link")).unwrap().write("new").unwrap();
    assert!(at("link").is_symlink());
    assert_eq!(fs::read(at("file")).unwrap(), b"new");
    assert_eq!(at("file").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn files_that_belong_together_are_written_all_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    make_folder(&at("gone")).unwrap();
    let mut outputs = Outputs::sparing([at("input")]);
    let [first, second] = ["first", "gone/second"].map(|name| outputs.claim(&at(name)).unwrap());
    fs::remove_dir(at("gone")).unwrap();
    assert!(write_together(&[(&first, "1"), (&second, "2")]).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn names_that_windows_refuses_are_known() {
    assert!(["CON", "nul", "Com1", "lpt²"].into_iter().all(is_device_name));
    assert!(!["console", "com", "com10", "aux-1"].into_iter().any(is_device_name));
    assert_eq!(portable_part("a/b: \"é\"?. "), "a-b- -é--");
}

#[test]
fn two_outputs_do_not_differ_by_case_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut outputs = Outputs::default();
    outputs.claim(&folder.path().join("é.png")).unwrap();
    assert!(refusal(&mut outputs, &folder.path().join("É.PNG")).contains("another output"));
}

#[test]
#[cfg_attr(
    all(windows, target_env = "gnu"),
    ignore = "Wine cannot give a handle's path if it is long"
)]
fn a_path_may_be_longer_than_260_characters() {
    let folder = tempfile::tempdir().unwrap();
    let deep = (0..4).fold(folder.path().to_owned(), |path, _| path.join("x".repeat(80)));
    make_folder(&deep).unwrap();
    let path = deep.join("a");
    Outputs::default().claim_new(&path).unwrap().write("first").unwrap();
    write_atomically(&path, &b"second"[..], true).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"second");
}
