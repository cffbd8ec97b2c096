//! An outside solver for the tests, which does as its script says on every system.
//!
//! `puppet SCRIPT [SEED]`. Steps are parted by `;`, and `$1` stands for the seed.

use std::{
    env,
    fs::{self, File},
    hint::black_box,
    io::Write,
    path::Path,
    process::{self, Command},
    thread::sleep,
    time::Duration,
};

fn main() {
    let mut arguments = env::args().skip(1);
    let script = arguments.next().unwrap().replace("$1", &arguments.next().unwrap_or_default());
    script.split(';').for_each(perform);
}

fn perform(step: &str) {
    let (verb, rest) = step.trim().split_once(' ').unwrap_or((step.trim(), ""));
    let (first, others) = rest.split_once(' ').unwrap_or((rest, ""));
    match verb {
        "" => {}
        "echo" => println!("{rest}"),
        "warn" => eprintln!("{rest}"),
        "cat" => print!("{}", fs::read_to_string(rest).unwrap()),
        "flood" => loop {
            println!("{}", "y".repeat(1000));
        },
        "mutter" => loop {
            eprintln!("{}", "y".repeat(1000));
        },
        "exit" => process::exit(rest.parse().unwrap()),
        "abort" => process::abort(),
        "sleep" => sleep(Duration::from_secs(rest.parse().unwrap())),
        "spin" => loop {
            black_box(());
        },
        // So many MiB, which it keeps.
        "eat" => {
            (0..rest.parse().unwrap()).for_each(|_: u32| _ = black_box(vec![1u8; 1 << 20].leak()))
        }
        // Adds a line to a file.
        "note" => {
            let mut file = File::options().create(true).append(true).open(first).unwrap();
            file.write_all(format!("{others}\n").as_bytes()).unwrap();
        }
        "await" => {
            while !Path::new(rest).exists() {
                sleep(Duration::from_millis(5));
            }
        }
        // Locks a file for as long as this process lives, and then makes `FILE.held`.
        "hold" => {
            Box::leak(Box::new(File::create(rest).unwrap())).lock().unwrap();
            fs::write(format!("{rest}.held"), "").unwrap();
        }
        // `when A=B STEP`
        "when" => {
            if first.split_once('=').is_some_and(|(one, other)| one == other) {
                perform(others);
            }
        }
        // A child with the steps that are parted by `,`, and a grandchild's by `,,`. Nobody waits for it.
        "fork" => {
            let script =
                Vec::from_iter(rest.split(",,").map(|part| part.replace(',', ";"))).join(",");
            drop(Command::new(env::current_exe().unwrap()).arg(script).spawn().unwrap());
        }
        _ => panic!("`{verb}` is no step"),
    }
}
