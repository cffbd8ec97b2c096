use super::*;
use crate::puzzles::brickoku::number::spell;

#[test]
fn a_puzzle_may_be_written_in_many_ways() {
    let spellings = [
        "3328 41",
        "[41, 3328]",
        "Two bricks\n41;\n3328 # the lower\n",
        "001 1010 0000 000, 000 0000 0101 001",
        "00110100000000\t41",
        "(5, 5, -1) (6, 5, 0)",
        "[[0,0,0],[1,0,1]]",
        "0,0,0 1,0,1",
        "0 0 0\n1 0 1",
        "Built on Dec 29, 2026\n0,0,0\n1,0,1",
        "x,y,z\n0,0,0\n# a note\n1,0,1",
        "41 3328 # was #N/A",
    ];
    for text in spellings {
        assert_eq!(spell(&read_puzzle(text).unwrap()), "41 3328", "{text}");
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        ("41 2816", "column 4: 2816 (001 0110 0000 000) is impossible"),
        ("41 2816", "Haskell"),
        ("41 99999", "14 bits"),
        ("41 3.328", "`3.328` is neither"),
        ("(0,0,0) (1,1,0)", "overlap"),
        ("(0,0,0) (2,0,1)", "not connected"),
        ("# nothing", "no numbers"),
        (&"0 ".repeat(2001), "at most 2000"),
    ];
    for (text, part) in cases {
        assert!(read_puzzle(text).unwrap_err().to_string().contains(part), "{part}");
    }
    assert!(read_puzzle("4864").is_ok(), "two bricks may have mask 6");
    assert!(
        imbalance(&read_puzzle("41 3968").unwrap()).unwrap().contains("4 positions on top but 2")
    );
}

#[test]
fn a_list_with_a_slip_in_its_first_number_is_not_taken_for_a_title() {
    assert!(read_puzzle("Puzzle 12:\n41 3328").is_ok());
    let error = read_puzzle("l22 2769 2769 2809\n41 3328").unwrap_err().to_string();
    assert!(error.starts_with("line 1, column 1"), "{error}");
}

#[test]
fn a_cell_without_a_value_is_refused_and_not_taken_for_a_title_or_a_comment() {
    for (text, place) in [
        ("x,y,z\ninf,0,0\n1,0,1\n2,0,0", "line 2, column 1"),
        ("O;0;-1\n1;0;0\n2;0;-1", "line 1, column 1"),
        ("x,y,z\n0,0,0\n1,0,1\n#DIV/0!,0,0", "line 4, column 1"),
        ("number\nNaN\n41\n3328", "line 2, column 1"),
        ("41\n#N/A\n3328", "line 2, column 1"),
        ("\"41\"\n\"#N/A\"\n\"3328\"", "line 2, column 2"),
        ("\"NaN\"\n\"41\"\n\"3328\"", "line 1, column 2"),
        ("\"O\",\"0\",\"-1\"\n\"1\",\"0\",\"0\"", "line 1, column 2"),
        ("x y z\n0 0 0\n1 0 1\n#REF! 0 0", "line 4, column 1"),
        ("x y z\nNaN 0 0\n1 0 1\n2 0 0", "line 2, column 1"),
        ("41,3328,#N/A", "line 1, column 9"),
        (",41\n,#N/A\n,3328", "line 2, column 2"),
    ] {
        let error = read_puzzle(text).unwrap_err().to_string();
        assert!(error.starts_with(place), "{text}: {error}");
    }
}

#[test]
fn three_small_numbers_are_a_position_only_if_spelled_as_one() {
    for (text, numbers) in [("9 17 25", "9 17 25"), ("[9,17,25]", "9 17 25"), ("0 0 0", "0 0 0")] {
        assert_eq!(spell(&read_puzzle(text).unwrap()), numbers);
    }
    for text in ["(0,0,0)", "(5,5,5)", "(0 0 0)", "( 9, 17, -25 )", "[[5,5,5]]"] {
        assert_eq!(spell(&read_puzzle(text).unwrap()), "0", "{text}");
    }
}

#[test]
fn a_table_of_bricks_is_one_puzzle() {
    for text in [
        "brick,number\n1,41\n2,3328",
        "My bricks;\nNumber;Colour\n3328;red\n;\n000 0000 0101 001;blue",
        "brick,z,y,x\na,0,0,0\nb,1,0,1",
        "z,y,x\n0,0,0\n1,0,1",
        "puzzle,numbers\n9,41 3328",
    ] {
        assert_eq!(spell(&read_single_puzzle(text).unwrap()), "41 3328", "{text}");
        assert_eq!(split_corpus(text.as_bytes()).unwrap().len(), 1, "{text}");
    }
    let error = read_puzzle("brick,number\na,41\nb,2816").unwrap_err().to_string();
    assert!(error.starts_with("line 3, column 3: 2816"), "{error}");
}

#[test]
fn several_puzzles_are_not_run_together_but_one_may_be_wrapped() {
    for text in ["3968 4089 121\n3328 41", "3328 41\n41 3968", "numbers,models\n41 3328,1\n0,1"] {
        let error = read_single_puzzle(text).unwrap_err().to_string();
        assert!(error.contains("these are 2 puzzles"), "{text}: {error}");
    }
    for text in ["3968 4089\n4089 121", "3968 121\n4089 4089", "3968\n4089\n4089\n121"] {
        assert_eq!(spell(&read_single_puzzle(text).unwrap()), "121 3968 4089 4089");
    }
}

#[test]
fn an_error_value_in_any_language_is_refused_at_its_cell() {
    for value in ["#NV", "#WERT!", "#¡REF!", "#Н/Д", "#SPILL!", "#####", "Err:502", "None", "<NA>"]
    {
        for (text, place) in [
            (format!("number\n41\n{value}\n3328"), "line 3, column 1"),
            (format!("number\n{value}\n41\n3328"), "line 2, column 1"),
            (format!("{value}\n41\n3328"), "line 1, column 1"),
            (format!("41;3328;{value}"), "line 1, column 9"),
            (format!("id;number\n1;41\n2;{value}"), "line 3, column 3"),
            (format!("x,y,z\n0,0,0\n{value},0,0\n1,0,1"), "line 3, column 1"),
        ] {
            let error = read_single_puzzle(&text).unwrap_err().to_string();
            assert!(error.starts_with(place) && error.contains(value), "{text}: {error}");
        }
    }
}

#[test]
fn a_table_is_read_as_spreadsheets_and_data_frames_save_it() {
    for text in [
        "number\n41.0\n3328.0",
        ",number\n0,41.0\n1,3328.0",
        "number\n41\n\"3,328\"",
        "id,number\n1,41\n2,\"3,328\"",
        "id;number\n1;41,0\n2;3.328",
        "id;number\n1;41\n2;3\u{202f}328",
        ",number,\n,41,\n,3328,",
        "number;;colour\n41;;red\n3328;;blue",
        "x,,y,z,\n0,,0,0,\n1,,0,1,",
        "Model 1\n,x,y,z\n0,0.0,0.0,0.0\n1,1.0,0.0,1.0",
        "position     number  bit string\n(0,0,0)  3328  001 1010 0000 000\nnumbers: 41 3328",
    ] {
        assert_eq!(spell(&read_single_puzzle(text).unwrap()), "41 3328", "{text}");
        let [only] = &split_corpus(text.as_bytes()).unwrap()[..] else { panic!("{text}") };
        assert_eq!(spell(&read_puzzle(&decode(&only.source).unwrap()).unwrap()), "41 3328");
    }
    for text in ["number\n41.5\n3328", "z y x\n0 0 0\n1 0 1", "1 41\n2 3328", "Puzzle 41\n3328"] {
        assert!(read_single_puzzle(text).is_err(), "{text}");
    }
}

#[test]
fn a_corpus_file_without_a_puzzle_gets_one_error() {
    assert!(split_corpus(b"1 a\n2 b\n3 c").is_err());
    assert_eq!(split_corpus(b"1 a\n41 3328\n3 c").unwrap().len(), 3);
}
