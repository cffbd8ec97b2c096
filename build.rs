//! Notes what the manifest says about a build, and rebuilds when the built-in corpora change.

use std::{env, process::Command};

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let compiler =
        Command::new(variable("RUSTC")).arg("--version").output().map(|output| output.stdout);
    println!(
        "cargo::rustc-env=PUZZLEBENCH_COMPILER={}",
        String::from_utf8_lossy(&compiler.unwrap_or_default()).trim()
    );
    println!("cargo::rustc-env=PUZZLEBENCH_TARGET={}", variable("TARGET"));
    println!("cargo::rustc-env=PUZZLEBENCH_PROFILE={}", variable("PROFILE"));
    // A fixed address spares every worker some 20,000 relocations, a third of its start-up.
    if variable("TARGET").ends_with("-linux-gnu")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=corpora");
}
