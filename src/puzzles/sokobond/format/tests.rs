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
