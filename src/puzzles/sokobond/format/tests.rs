use proptest::prelude::*;

use super::*;
use crate::puzzles::sokobond::testing::levels;

const PLAIN: &str = "xxxxx\nxH-ex\nx-ohx\nxxxxx\n";

fn error(text: &str) -> String {
    read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn all_formats_and_ways_of_saving_give_one_level() {
    let same = [
        "#####\n#H e#\n#.oh#\n#####",
        "v2\nx x x x x\n\nx H - e x\n\nx - o h x\n\nx x x x x\n",
        "#,#,#,#,#,\n#,h, ,E,#,\n#, ,O,H,#, \n#,#,#,#,#,",
        "#;#;#;#;#\r\n#;\"h\";;He;#\r\n#;;O;H;#\r\n#;#;#;#;#\r\n",
        "2_2\nW0W0W0W0W\n000000000\nW0H000h0W\n000000000\nW000O0H0W\n000000000\nW0W0W0W0W\n",
        "\u{feff}Water, level 1\n# drawn by the tests\n\nxxxxx  \nxH-ex \nx-ohx\nxxxxx\n\n\n",
    ];
    for text in same {
        assert_eq!(read(text.as_bytes()), read(PLAIN.as_bytes()), "{text}");
    }
}

#[test]
fn the_editor_format_has_bonds_and_modifiers() {
    let level = read(b"0_0\nO2C00\n0-0.0\n00000\n").unwrap();
    assert_eq!(write(&level, &level.drawn), "v2\nO2c -\n / @\n- - -\n");
}

#[test]
fn errors_point_at_the_fault() {
    let cases = [
        ("xxxx\nxHOx\n", "line 2, column 3: a second controlled atom"),
        ("xxxx\nx-hx\n", "line 2, column 3: no atom is controlled"),
        ("xxqx\nxHhx\n", "line 1, column 3: unknown character 'q'"),
        ("x-hqo-x\nxHhx\n", "line 1, column 4: unknown character 'q'"),
        ("v2\nH - h\n  /\n- - -\n", "line 3, column 3: a modifier belongs on a corner"),
        ("v2\nH - h\n /\n", "line 3, column 2: this modifier is outside"),
        ("v2\nH - h\n- - -\n", "line 3, column 1: '-' on a corner row"),
        ("v2 many\nH - h\n", "line 1, column 4: only `multiple`"),
        ("v2\nH2o\n", "line 2, column 2: this bond takes more electrons"),
        ("h  \n   \nH h\n", "line 2, column 1: an empty row"),
        ("hOh\n-H--\n", "line 2, column 2: a second controlled atom"),
        ("H-h\n\nh-h\n", "line 2, column 1: an empty row"),
        ("#,h,Q,#\n", "line 1, column 5: unknown cell `Q`"),
        ("4_0\nH0H\n", "line 1, column 1: there is no atom to control"),
        ("\n\n", "there is no level"),
    ];
    for (text, start) in cases {
        assert!(error(text).starts_with(start), "{text:?} gave {}", error(text));
    }
}

#[test]
fn size_limits_are_stated() {
    assert!(error(&format!("H{}", "-".repeat(32))).contains("the limit is 32"));
    assert!(error(&format!("H{}", "h".repeat(32))).contains("at most 32 atoms"));
    assert!(error(&"x".repeat(500)).contains("at most 128"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn a_written_level_reads_back(level in levels(6, 8)) {
        prop_assert_eq!(read(write(&level, &level.drawn).as_bytes()), Ok(level));
    }

    #[test]
    fn any_text_is_a_level_or_an_error_that_can_be_shown(
        text in "(v2\n|0_0\n|2_2\n)?[xHhoOcCe0W12 ,;\n\n/+@.é-]{0,40}"
    ) {
        match read(text.as_bytes()) {
            Ok(level) => prop_assert!(level.start().atoms.contains_key(&level.drawn.controlled)),
            Err(error) => prop_assert!(error.annotated().starts_with("error")),
        }
    }
}

#[test]
fn an_outer_row_of_floor_is_kept_or_called_ambiguous() {
    let open = " , , ,\nh, ,H,\n , , ,\n";
    assert_eq!(read(open.replace(',', "\t").as_bytes()), read(open.as_bytes()));
    assert!(
        read(b"My level,,\n,,\nh,,H\n").unwrap_err().to_string().contains("gap under the title")
    );
    assert!(read(b"My level,,\n,,\n#,#,#\nh,,H\n").is_ok());
}

const TITLES: [&str; 28] = [
    "# one",
    "# co",
    "Xenon",
    "xenon",
    "one",
    "#one",
    "No.",
    "Neon",
    "Once",
    "HCN",
    "CO",
    "H2O",
    "CO2",
    "# H2O",
    "# HCN",
    "No. 1",
    "1",
    "# 1",
    "; one",
    "// one",
    "He",
    "H",
    "# o",
    "H-O-H",
    "--- one ---",
    "### one ###",
    "one on one",
    "#\n# one\n#",
];

#[test]
fn a_title_above_or_below_never_changes_a_level_in_silence() {
    let walled = [
        "xxxxxx\nxH--hx\nxxxxxx",
        "######\n#H  h#\n######",
        "v2\nx x x x x\n\nx H - h x\n\nx x x x x",
        "#,#,#,#,#\n#,h, ,H,#\n#,#,#,#,#",
        "#\t#\t#\t#\t#\n#\th\t\tH\t#\n#\t#\t#\t#\t#",
        "2_2\nW0W0W0W0W\n000000000\nW0H000H0W\n000000000\nW0W0W0W0W",
    ];
    let open = ["H---h", "-----\nH---h\n-----", "v2\nH - h", "h, ,H", "0_0\nH000H"];
    // Beside open floor, these are just what a row looks like.
    let is_row = |title| ["H", "H-O-H", "--- one ---", "### one ###"].contains(&title);
    let mut misread = Vec::new();
    for level in walled.into_iter().chain(open) {
        let clean = read(level.as_bytes()).unwrap();
        for title in TITLES.into_iter().filter(|&it| walled.contains(&level) || !is_row(it)) {
            for gap in ["\n", "\n\n"] {
                let texts = [[title, gap, level].concat(), [level, gap, title].concat()];
                let is_misread = |text: &String| {
                    read(text.as_bytes()).is_ok_and(|it| {
                        (it.drawn.atoms.len(), it.playfield().floor.len())
                            != (clean.drawn.atoms.len(), clean.playfield().floor.len())
                    })
                };
                misread.extend(texts.into_iter().filter(is_misread));
            }
        }
    }
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn a_title_that_cannot_be_a_row_is_left_out() {
    let titles = ["# H2O", "# HCN", "No. 1", "H2O", "Neon", "1", "; one", "// one", "Xenon\n"];
    for level in [PLAIN, "v2\nx x x\n\nx H x\n\nx x x\n", "#,#,#\n#,h,#\n#,#,#\n"] {
        for title in titles {
            let text = format!("{title}\n{level}");
            assert_eq!(read(text.as_bytes()), read(level.as_bytes()), "{text}");
        }
        for title in ["# H2O", "# HCN", "// one", "By me"] {
            let text = format!("{level}{title}");
            assert_eq!(read(text.as_bytes()), read(level.as_bytes()), "{text}");
        }
    }
}

#[test]
fn a_line_that_may_be_a_title_or_a_row_is_called_ambiguous() {
    for text in [
        format!("# one\n{PLAIN}"),
        format!("# co\n{PLAIN}"),
        format!("Xenon\n{PLAIN}"),
        format!("{PLAIN}Xenon"),
        format!("Neon\n{}", PLAIN.to_lowercase()),
        "He,,\n#,#,#\n#,h,#\n".into(),
        "My level\n--------\nH-h".into(),
    ] {
        assert!(error(&text).contains("ambiguous"), "{text}: {}", error(&text));
    }
}

#[test]
fn atoms_in_an_outer_row_are_kept() {
    for text in [
        "h-o\n-H-",
        "ho.\n.H.",
        "hOh\n---",
        "xxh\nH-o",
        "Ho\n-h",
        "H--\nxxx\n-o-\n--h",
        "xxx\nxhx\nxxx\nHo-",
    ] {
        assert_eq!(read(text.as_bytes()).unwrap().drawn.atoms.len(), 3, "{text}");
    }
}

#[test]
fn a_spaced_level_without_its_header_is_refused() {
    for text in [
        "x x x x x\nx H - h x\nx x x x x",
        "xxxxxxxxx\nx H - h x\nxxxxxxxxx",
        "x x x x x\n\nx H - h x\n\nx x x x x",
        "# # # # #\n# H   h #\n# # # # #",
        " H . h",
    ] {
        assert!(error(text).contains("`v2`"), "{text}");
    }
    for text in ["H h", "#######\n# H h #\n#######", "x H h x"] {
        assert!(read(text.as_bytes()).is_ok(), "{text}");
    }
}
