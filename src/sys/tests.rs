use std::{fs, path::Path};

/// A test may use what one system offers to set its scene.
fn product_code(folder: &Path, visit: &mut dyn FnMut(&Path, &str)) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            product_code(&path, visit);
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap().replace('\r', "");
            visit(&path, text.split("#[cfg(test)]\nmod tests {").next().unwrap());
        }
    }
}

#[test]
fn only_sys_knows_a_system() {
    let crates = ["libc::", "rustix", "signal_hook", "memmap2", "windows_sys"];
    let modules = ["std::os", " os::", "{os::", "cfg(unix", "cfg(windows", "target_os"];
    let paths = ["\"/proc", "\"/sys", "\"/dev"];
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (sys, mut inside, mut outside) = (source.join("sys"), 0, Vec::new());
    product_code(&source, &mut |path, text| {
        let signs = crates.iter().chain(&modules).chain(&paths).filter(|it| text.contains(**it));
        if path.starts_with(&sys) {
            inside += signs.count();
        } else {
            outside.extend(signs.map(|sign| format!("{}: {sign}", path.display())));
        }
    });
    assert!(inside > 0, "the search finds nothing even where it should");
    assert!(outside.is_empty(), "move these behind src/sys: {outside:#?}");
}
